import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { compareText, sumBy, unique } from '../../core/collections';
import { UsageError, UserError } from '../../core/errors';
import { hashOf } from '../../core/hash';
import {
  isLesson,
  isLive,
  KINDS,
  LONGEST_ENTRY,
  type Decision,
  type Entry,
  type Kind,
  type Origin,
  type Tier,
  type TieredEntry,
} from '../../core/knowledge/entry';
import { urgesHarm } from '../../core/lessons/safety';
import { choice, identifier, moment } from '../../core/records';
import { redact } from '../../core/text/redact';
import type { Problem } from '../../core/trajectory/types';
import { updateEntries, updateLessons } from '../../storage/entry-writes';
import { SEARCH_INDEX } from '../../storage/lance-index';
import type { Project } from '../../storage/project';
import type { RecordFolder } from '../../storage/record-folder';
import { ensureStore } from '../../storage/store';
import { storeState } from '../../storage/trust';
import { afterChange } from '../after-change';
import { readInputFile } from '../input-file';
import { eraseFromIndex } from './erase';
import { visibleEntries, visibleLessons } from './visible';

const importSchema = v.object({
  id: v.nullish(identifier),
  text: v.pipe(
    v.string(),
    v.trim(),
    v.nonEmpty('is empty'),
    v.maxLength(LONGEST_ENTRY, `is longer than the limit of ${LONGEST_ENTRY} characters`),
  ),
  kind: v.nullish(choice(KINDS)),
  origin: v.nullish(v.string()),
  status: v.nullish(v.string()),
  pinned: v.nullish(v.boolean()),
  updatedAt: v.nullish(moment),
});

async function folderOfTier(project: Project, tier: Tier): Promise<RecordFolder> {
  if (tier === 'local') await ensureStore(project);
  return tier === 'local' ? project.store : project.global;
}

export function cleanText(text: string): string {
  if (!text.trim()) throw new UsageError('The text is empty.');
  if (text.length > LONGEST_ENTRY) throw new UserError(`The text is longer than the limit of ${LONGEST_ENTRY} characters.`);
  return redact(text.replace(/\r\n?/g, '\n').trim());
}

export function newEntry(rawText: string, kind: Kind, origin: Origin, statedBy?: string): Entry {
  const text = cleanText(rawText);
  const status = origin === 'agent' ? 'proposed' : 'active';
  return {
    id: `e-${hashOf(text, 10)}`,
    kind,
    text,
    origin,
    status,
    updatedAt: new Date().toISOString(),
    confirmedBy: statedBy ? [statedBy] : undefined,
  };
}

/** Adds a lesson in the user's own words. */
export async function addEntry(project: Project, text: string, kind: Kind = 'fact', tier: Tier = 'local'): Promise<Entry> {
  const entry = newEntry(text, kind, 'user');
  await updateLessons(await folderOfTier(project, tier), (lessons) => [
    ...lessons.filter(({ id }) => id !== entry.id),
    { ...entry, pinned: lessons.find(({ id }) => id === entry.id)?.pinned },
  ]);
  await afterChange(project, { tidy: false });
  return entry;
}

/** Notes what an agent asks to remember. It reaches no priors until the user or other sessions confirm it. */
export async function remember(project: Project, text: string, kind: Kind, sessionId: string): Promise<Entry> {
  if (urgesHarm(text))
    throw new UserError('Not stored: a lesson may not recommend a destructive command or a way around a check.');
  let entry = newEntry(text, kind, 'agent', sessionId);
  await updateLessons(await folderOfTier(project, 'local'), (lessons) => {
    const known = lessons.find(({ id }) => id === entry.id);
    if (known) entry = { ...known, confirmedBy: unique([...(known.confirmedBy ?? []), sessionId]) };
    return [...lessons.filter((lesson) => lesson !== known), entry];
  });
  await afterChange(project);
  return entry;
}

export async function importEntries(
  project: Project,
  path: string,
  tier: Tier = 'local',
): Promise<{ imported: number; skipped: Problem[] }> {
  const { records, skipped } = readInputFile(path, importSchema);
  const incoming = new Map<string, { where: string; entry: Entry }>();
  for (const { where, value } of records) {
    // Lessons that a user wrote or promoted stay lessons when the global tier moves to another machine.
    const isLessonOfUser = tier === 'global' && (value.origin === 'user' || value.origin === 'federated');
    const fresh = newEntry(value.text, value.kind ?? 'fact', isLessonOfUser ? 'user' : 'import');
    const status = value.status === 'proposed' ? value.status : fresh.status;
    const entry = {
      ...fresh,
      id: value.id ?? fresh.id,
      status,
      pinned: (isLessonOfUser && value.pinned) || undefined,
      updatedAt: value.updatedAt ?? fresh.updatedAt,
    };
    const earlier = incoming.get(entry.id);
    if (earlier && earlier.entry.text !== entry.text)
      skipped.push({ path, reason: `${earlier.where}: replaced by ${where}, which has the same id` });
    incoming.set(entry.id, { where, entry });
  }
  if (incoming.size === 0) return { imported: 0, skipped };
  await updateEntries(await folderOfTier(project, tier), (entries) => {
    const byId = new Map(entries.map((entry) => [entry.id, entry]));
    for (const [id, { entry }] of incoming) {
      const known = byId.get(id);
      // Importing an export again must not turn a lesson into a plain entry.
      if (!known || !isLesson(known)) byId.set(id, entry);
      else if (known.text !== entry.text) byId.set(id, { ...known, text: entry.text, edited: true });
    }
    return [...byId.values()];
  });
  return { imported: incoming.size, skipped };
}

/** Newest first. */
export function listEntries(
  project: Project,
  { tier, kind, all }: { tier?: Tier; kind?: Kind; all?: boolean } = {},
): TieredEntry[] {
  const wanted = (entry: TieredEntry): boolean =>
    (all || isLive(entry)) && (!tier || entry.tier === tier) && (!kind || entry.kind === kind);
  return visibleEntries(project)
    .filter(wanted)
    .reverse()
    .sort((a, b) => compareText(b.updatedAt, a.updatedAt));
}

export function localLesson(project: Project, id: string): TieredEntry | undefined {
  return visibleLessons(project).find((lesson) => lesson.id === id && lesson.tier === 'local');
}

export function findEntry(project: Project, id: string): TieredEntry {
  const entry = localLesson(project, id) ?? visibleEntries(project).find((candidate) => candidate.id === id);
  if (!entry) throw new UserError(`There is no entry "${id}". \`nightshift kb list\` shows them.`);
  return entry;
}

/** Changes one entry, or erases it when `change` returns nothing. */
async function changeEntry(project: Project, id: string, change: (entry: Entry) => Entry | undefined): Promise<void> {
  const found = findEntry(project, id);
  if (found.origin === 'team')
    throw new UserError('This is a team lesson. Edit its file, or reject it with `nightshift shared reject`.');
  // An erased lesson may have had an imported twin, which has to go with it.
  const update = isLesson(found) && change(found) ? updateLessons : updateEntries;
  await update(await folderOfTier(project, found.tier), (entries) =>
    entries.flatMap((entry) => (entry.id === id ? (change(entry) ?? []) : entry)),
  );
  await afterChange(project, { tidy: false });
}

export function decide(project: Project, id: string, decision: Decision): Promise<void> {
  return changeEntry(project, id, (entry) => withDecision(entry, decision));
}

export function withDecision(entry: Entry, decision: Decision): Entry {
  if (decision === 'unpin') return { ...entry, pinned: undefined };
  if (decision === 'dismiss') return { ...entry, status: 'dismissed', pinned: undefined };
  if (decision === 'pin') return { ...entry, status: 'active', pinned: true, origin: isLesson(entry) ? entry.origin : 'user' };
  return { ...entry, status: 'active', approved: true, reason: undefined };
}

export function editEntry(project: Project, id: string, text: string): Promise<void> {
  const clean = cleanText(text);
  return changeEntry(project, id, (entry) => ({
    ...entry,
    text: clean,
    edited: true,
    status: 'active',
    updatedAt: new Date().toISOString(),
  }));
}

/** Erases an entry. Mining and federation would bring theirs back, so those are dismissed instead. */
export async function forgetEntry(project: Project, id: string): Promise<void> {
  await changeEntry(project, id, (entry) =>
    entry.origin === 'mined' || entry.origin === 'federated'
      ? { ...entry, status: 'dismissed', pinned: undefined, edited: undefined }
      : undefined,
  );
  await eraseFromIndex(project);
}

/** Bytes on disk of both tiers' entries and search indexes. */
export function knowledgeBytes(project: Project): number {
  const sizeOf = (path: string): number => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isDirectory() ? sumBy(readdirSync(path), (name) => sizeOf(join(path, name))) : (stats?.size ?? 0);
  };
  const folders = storeState(project) === 'approved' ? [project.store, project.global] : [project.global];
  return sumBy(folders, (folder) => sizeOf(folder.path('kb')) + sizeOf(folder.path(SEARCH_INDEX)));
}
