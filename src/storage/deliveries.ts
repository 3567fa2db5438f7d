import type { Session } from '../core/trajectory/types';
import type { RecordFolder } from './record-folder';
import { fileStem } from './trajectories';

export const LIVE = 'live';
/** Starts the name of each day's log of agents' terminal commands, which wait there for their session. */
export const TERMINAL_LOG = 'terminal.';
export const PUBLISHED = 'published.jsonl';

/** A line of a running session's log of what it was told. */
export interface Telling {
  at: string;
  channel: 'priors' | 'prompt' | 'warning' | 'fix' | 'guard';
  lessonIds: string[];
  arm?: Session['arm'];
}

/** From `at` on, an instruction file of this name held these lessons. */
export interface Publication {
  at: string;
  file: string;
  lessonIds: string[];
}

export function liveFile(sessionId: string): string {
  return `${LIVE}/${fileStem(sessionId)}.jsonl`;
}

export function readTellings(store: RecordFolder, sessionId: string): Telling[] {
  return store.lines<Telling>(liveFile(sessionId));
}
