import { addToCounts, type PatternCounts } from '../patterns/counts';
import { byStart, type Digest, type NotedDigest } from '../trajectory/digest';
import { BASELINE_SESSIONS, scoreSessions } from './score';

/** Lessons are mined from this many of the latest sessions. */
export const RECENT_SESSIONS = 400;

/** The latest sessions in full, and the older ones as totals, so that one more session costs the same in any store. */
export interface History {
  /** Oldest first. */
  recent: NotedDigest[];
  archived: number;
  archivedCounts: PatternCounts;
  /** When the last of the archived sessions ended. */
  archivedUntil: string;
}

export interface Advance {
  history: History;
  /** The sessions that have just left `recent`. */
  retired: Digest[];
}

export function buildHistory(digests: NotedDigest[]): Advance {
  scoreSessions(digests);
  return retireOldest({ recent: digests.toSorted(byStart), archived: 0, archivedCounts: {}, archivedUntil: '' });
}

/** Takes in new and changed sessions. Returns undefined when they bear on the archive, which then has to be rebuilt. */
export function advanceHistory(history: History, changed: NotedDigest[]): Advance | undefined {
  const ids = new Set(changed.map(({ sessionId }) => sessionId));
  const replaced = history.recent.filter(({ sessionId }) => ids.has(sessionId));
  const recent = [...history.recent.filter(({ sessionId }) => !ids.has(sessionId)), ...changed].sort(byStart);
  const from = [...changed, ...replaced].sort(byStart)[0]?.timestamp;
  if (from === undefined) return { history, retired: [] };
  const baseline = recent.filter(({ endedAt }) => endedAt < from && endedAt > history.archivedUntil);
  if (history.archived > 0 && baseline.length < BASELINE_SESSIONS) return undefined;
  scoreSessions(recent, ({ timestamp }) => timestamp >= from);
  return retireOldest({ ...history, recent });
}

function retireOldest({ recent, archived, archivedCounts, archivedUntil }: History): Advance {
  const retired: Digest[] = recent.slice(0, -RECENT_SESSIONS).map((digest) => ({ ...digest, notes: undefined }));
  for (const digest of retired) addToCounts(archivedCounts, digest);
  const until = retired.reduce((latest, { endedAt }) => (endedAt > latest ? endedAt : latest), archivedUntil);
  return {
    history: {
      recent: recent.slice(-RECENT_SESSIONS),
      archived: archived + retired.length,
      archivedCounts,
      archivedUntil: until,
    },
    retired,
  };
}

export function countsOf({ recent, archivedCounts }: History): PatternCounts {
  const counts = structuredClone(archivedCounts);
  for (const digest of recent) addToCounts(counts, digest);
  return counts;
}
