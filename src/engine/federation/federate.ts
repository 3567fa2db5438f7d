import { existsSync } from 'node:fs';
import { messageOf } from '../../core/errors';
import { contributionOf, type Contribution } from '../../core/federation/contribution';
import { globalLessons, globalPatterns, MIN_PROJECTS } from '../../core/federation/global-set';
import { readHistory, readPatterns } from '../../storage/analysis-index';
import { readLessons } from '../../storage/entries';
import { updateLessons } from '../../storage/entry-writes';
import { CONTRIBUTION, GLOBAL_PATTERNS, readGlobalPatterns } from '../../storage/global-patterns';
import { withLock } from '../../storage/lock';
import type { Project } from '../../storage/project';
import { FORMAT_VERSION, RecordFolder } from '../../storage/record-folder';
import { readSettings } from '../../storage/settings';
import { REGISTRATION, storeState, type Registration } from '../../storage/trust';
import { writeCache, writeRecord } from '../../storage/write';

export interface Member {
  key: string;
  /** Absent for a project that came with an import from another machine. */
  path?: string;
  contribution?: Contribution;
  /** Why it is left out. */
  problem?: string;
}

/** The user's projects, as the global tier knows them. */
export function membersOf({ global }: Project): Member[] {
  return global.list('projects').flatMap((key): Member[] => {
    const folder = new RecordFolder(global.path(`projects/${key}`));
    const path = folder.cache<Registration>(REGISTRATION)?.path;
    if (path && !existsSync(path)) return [{ key, path, problem: 'it was moved or deleted' }];
    try {
      const contribution = folder.record<Contribution>(CONTRIBUTION);
      return path || contribution ? [{ key, path, contribution }] : [];
    } catch (error) {
      return [{ key, path, problem: messageOf(error) }];
    }
  });
}

/** Renews what this project contributes, or withdraws it after an opt-out, and works out the global set again. */
export async function federate(project: Project): Promise<void> {
  const { store, global, registry } = project;
  const takesPart = readSettings(project).federate && storeState(project) === 'approved';
  const lessons = takesPart ? readLessons(store) : [];
  await withLock(global, 'federation', async () => {
    const isNewer = (registry.cache<{ version: number }>(CONTRIBUTION)?.version ?? 0) > FORMAT_VERSION;
    if (!takesPart) registry.remove(CONTRIBUTION);
    else if (!isNewer) {
      const commands = readHistory(store)?.recent.flatMap(({ notes }) => notes.commands) ?? [];
      writeCache(registry, CONTRIBUTION, { version: FORMAT_VERSION, ...contributionOf(readPatterns(store), lessons, commands) });
    }
    const contributions = membersOf(project).flatMap(({ contribution }) => contribution ?? []);
    if (contributions.length < MIN_PROJECTS && !global.stamp(GLOBAL_PATTERNS)) return;
    global.record(GLOBAL_PATTERNS);
    writeRecord(global, GLOBAL_PATTERNS, { ...readGlobalPatterns(project), patterns: globalPatterns(contributions) });
    await updateLessons(global, (entries) => [
      ...entries.filter(({ origin }) => origin !== 'federated'),
      ...globalLessons(
        contributions,
        lessons,
        entries.filter(({ origin }) => origin === 'federated'),
      ),
    ]);
  });
}
