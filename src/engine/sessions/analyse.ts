import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors';
import { mineLessons } from '../../core/lessons/mine';
import type { Notes } from '../../core/lessons/rule';
import { extractPatterns } from '../../core/patterns/table';
import { advanceHistory, buildHistory, countsOf, RECENT_SESSIONS, type Advance, type History } from '../../core/score/history';
import { summarise } from '../../core/score/summarise';
import { byStart, digestOf, type Digest, type NotedDigest } from '../../core/trajectory/digest';
import type { Problem } from '../../core/trajectory/types';
import { INDEX, readHistory, sealOf, type Snapshot } from '../../storage/analysis-index';
import { updateLessons } from '../../storage/entry-writes';
import type { Project } from '../../storage/project';
import type { RecordFolder } from '../../storage/record-folder';
import { readTrajectory, readTrajectoryFile, trajectoryFile, trajectoryFiles } from '../../storage/trajectories';
import { toLines, writeCache, writeText } from '../../storage/write';
import type { Batch } from './batch';

type MaybeNoted = Digest & { notes?: Notes };

/** Brings scores, patterns and lessons up to date with a batch. Without a `previous` snapshot, it starts from the records. */
export async function analyse(project: Project, batch: Batch, previous: Snapshot | undefined): Promise<Snapshot> {
  const { store } = project;
  const isRewritten = (path: string): boolean => [...batch.changed.keys()].some((id) => store.path(trajectoryFile(id)) === path);
  const problems = (previous?.problems ?? []).filter(({ path }) => !isRewritten(path));
  batch.markUnfinished();
  const known = previous && readHistory(store);
  const step = known && advanced(known, batch);
  const { history, retired } =
    step ?? buildHistory(withNotes(store, known ? indexedDigests(store, known, batch) : recordedDigests(store, problems)));
  if (step) {
    store.append(INDEX.archive, ...retired);
    store.append(INDEX.origins, ...batch.newOrigins);
  } else {
    writeText(store, INDEX.archive, toLines(retired));
    writeText(
      store,
      INDEX.origins,
      toLines([...retired, ...history.recent].flatMap(({ origin, sessionId }) => (origin ? { origin, sessionId } : []))),
    );
  }

  const counts = countsOf(history);
  const patterns = extractPatterns(counts);
  await updateLessons(store, (lessons) => {
    const mined = mineLessons(
      history.recent,
      lessons.filter(({ origin }) => origin === 'mined'),
      (path) => existsSync(join(project.root, path)),
    );
    return [...lessons.filter(({ origin }) => origin !== 'mined'), ...mined];
  });
  writeCache(store, INDEX.history, history);
  writeCache(store, INDEX.patterns, patterns);
  const snapshot = {
    seal: sealOf(store),
    extractedAt: new Date().toISOString(),
    summary: summarise(history.recent, counts, patterns),
    problems,
  };
  writeCache(store, INDEX.summary, snapshot);
  store.remove(INDEX.unfinished);
  return snapshot;
}

function advanced(history: History, { changed, added, removed }: Batch): Advance | undefined {
  const recent = new Set(history.recent.map(({ sessionId }) => sessionId));
  const touchesArchive = removed.size > 0 || [...changed].some(([id, { notes }]) => !notes || !(added.has(id) || recent.has(id)));
  return touchesArchive ? undefined : advanceHistory(history, [...changed.values()] as NotedDigest[]);
}

function indexedDigests(store: RecordFolder, history: History, { changed, removed }: Batch): MaybeNoted[] {
  const kept = [...store.lines<Digest>(INDEX.archive), ...history.recent].filter(
    ({ sessionId }) => !changed.has(sessionId) && !removed.has(sessionId),
  );
  return [...kept, ...changed.values()];
}

function recordedDigests(store: RecordFolder, problems: Problem[]): MaybeNoted[] {
  const files = trajectoryFiles(store);
  return files.flatMap((name): MaybeNoted[] => {
    try {
      const trajectory = readTrajectoryFile(store, name);
      // In a large store most notes would be thrown away; the latest sessions get theirs again.
      return trajectory ? [{ ...digestOf(trajectory), ...(files.length > 4 * RECENT_SESSIONS && { notes: undefined }) }] : [];
    } catch (error) {
      problems.push({ path: store.path(name), reason: messageOf(error).replace(`${store.path(name)} `, '') });
      return [];
    }
  });
}

function withNotes(store: RecordFolder, digests: MaybeNoted[]): NotedDigest[] {
  return digests.sort(byStart).map((digest, index) => {
    const trajectory =
      !digest.notes && index >= digests.length - RECENT_SESSIONS ? readTrajectory(store, digest.sessionId) : undefined;
    return trajectory ? digestOf(trajectory) : (digest as NotedDigest);
  });
}
