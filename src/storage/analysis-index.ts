import { version } from '../../package.json';
import type { Pattern } from '../core/patterns/pattern';
import type { History } from '../core/score/history';
import type { Summary } from '../core/score/summary';
import type { Problem } from '../core/trajectory/types';
import type { RecordFolder } from './record-folder';
import { TRAJECTORIES } from './trajectories';

/** Everything under `index/` is derived from the records, and is rebuilt when missing, damaged or out of date. */
export const INDEX = {
  folder: 'index',
  summary: 'index/summary.json',
  patterns: 'index/patterns.json',
  history: 'index/history.json',
  archive: 'index/archive.jsonl',
  origins: 'index/origins.jsonl',
  sources: 'index/sources.json',
  /** Exists while an update is under way, and so after one was killed. */
  unfinished: 'index/unfinished',
};

export interface Snapshot {
  /** The release that wrote the index, and the state of the files that it was made from. */
  seal: string;
  extractedAt: string;
  summary: Summary;
  /** Record files that could not be used. */
  problems: Problem[];
}

/** What the last reading of a log found. */
export interface SourceEntry {
  stamp: string;
  agent?: string;
  sessions: number;
  records: number;
  notUnderstood: number;
  problems?: string[];
  /** A subagent's log whose session has not been seen yet. */
  isOrphan?: boolean;
}

export interface Sources {
  /** The settings and checkouts under which the logs were read. */
  scope: string;
  logs: Record<string, SourceEntry>;
}

export function sealOf(store: RecordFolder): string {
  return [
    version,
    ...[TRAJECTORIES, INDEX.history, INDEX.archive, INDEX.origins, INDEX.patterns].map((name) => store.stamp(name)),
  ].join(' ');
}

/** The last snapshot, whether or not it is still current. For readers that must not wait. */
export function lastSnapshot(store: RecordFolder): Snapshot | undefined {
  const snapshot = store.cache<Snapshot>(INDEX.summary);
  return snapshot?.summary && typeof snapshot.seal === 'string' && snapshot.seal.startsWith(`${version} `) ? snapshot : undefined;
}

export function currentSnapshot(store: RecordFolder): Snapshot | undefined {
  const snapshot = lastSnapshot(store);
  return snapshot?.seal === sealOf(store) && !store.stamp(INDEX.unfinished) ? snapshot : undefined;
}

export function readHistory(store: RecordFolder): History | undefined {
  return store.cache<History>(INDEX.history);
}

export function readPatterns(store: RecordFolder): Pattern[] {
  return store.cache<Pattern[]>(INDEX.patterns) ?? [];
}
