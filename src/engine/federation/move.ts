import * as v from 'valibot';
import { isLive, KINDS, type Entry } from '../../core/knowledge/entry';
import { redact } from '../../core/text/redact';
import { DOMAINS, TOOLS } from '../../core/trajectory/types';
import { readEntries } from '../../storage/entries';
import { updateEntries } from '../../storage/entry-writes';
import { CONTRIBUTION } from '../../storage/global-patterns';
import type { Project } from '../../storage/project';
import { FORMAT_VERSION } from '../../storage/record-folder';
import { writeCache } from '../../storage/write';
import { readInputFile } from '../input-file';
import { federate, membersOf } from './federate';

const rate = v.nullable(v.number());
const words = v.array(v.string());
const trigger = v.object({ command: v.optional(words), tool: v.optional(v.tuple([v.string(), v.string()])) });
const archiveSchema = v.object({
  version: v.pipe(v.number(), v.maxValue(FORMAT_VERSION, 'is from a newer NightShift; update to import it')),
  entries: v.array(
    v.object({
      id: v.string(),
      kind: v.picklist(KINDS),
      text: v.pipe(v.string(), v.transform(redact)),
      origin: v.picklist(['user', 'import', 'federated']),
      status: v.picklist(['active', 'proposed', 'dismissed']),
      updatedAt: v.string(),
      reason: v.optional(v.string()),
      pinned: v.optional(v.boolean()),
      edited: v.optional(v.boolean()),
      mined: v.optional(
        v.object({
          rule: v.string(),
          key: v.string(),
          scope: v.optional(v.string()),
          trigger: v.optional(trigger),
          personal: v.optional(v.boolean()),
          lastSeen: v.string(),
          weight: v.number(),
          evidence: v.tuple([]),
        }),
      ),
    }),
  ),
  contributions: v.record(
    v.pipe(v.string(), v.hexadecimal(), v.length(16)),
    v.object({
      chains: v.array(
        v.object({
          domain: v.picklist(DOMAINS),
          chain: v.array(v.picklist(TOOLS)),
          occurrences: v.number(),
          sessions: v.number(),
          rated: v.number(),
          successRate: rate,
          rateWithout: rate,
          z: v.number(),
        }),
      ),
      holds: words,
      contradicts: words,
    }),
  ),
});

/** The global tier as one document: its entries, and the anonymous evidence behind the global set. Approvals stay on their machine. */
export function exportGlobalTier(project: Project): object {
  const contributions = membersOf(project).flatMap(({ key, contribution }) =>
    contribution ? [[key, contribution] as const] : [],
  );
  const entries = readEntries(project.global).filter((entry) => isLive(entry) || entry.status === 'dismissed');
  return { version: FORMAT_VERSION, entries, contributions: Object.fromEntries(contributions) };
}

/** Adds another machine's global tier. What is already here, and newer, stays. */
export async function importGlobalTier(project: Project, path: string): Promise<{ entries: number; projects: number }> {
  const archives = readInputFile(path, archiveSchema).records.map(({ value }) => value);
  const own = new Set(membersOf(project).flatMap((member) => (member.path ? member.key : [])));
  const contributions = archives.flatMap((archive) => Object.entries(archive.contributions)).filter(([key]) => !own.has(key));
  for (const [key, contribution] of contributions)
    writeCache(project.global, `projects/${key}/${CONTRIBUTION}`, { version: FORMAT_VERSION, ...contribution });
  const incoming = archives.flatMap(({ entries }): Entry[] => entries);
  await updateEntries(project.global, (entries) => {
    const byId = new Map(entries.map((entry) => [entry.id, entry]));
    for (const entry of incoming)
      if (!byId.has(entry.id) || entry.updatedAt > (byId.get(entry.id)?.updatedAt ?? '')) byId.set(entry.id, entry);
    return [...byId.values()];
  });
  await federate(project);
  return { entries: incoming.length, projects: contributions.length };
}
