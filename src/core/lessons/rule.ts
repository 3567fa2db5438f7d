import type { Kind, Status, Trigger } from '../knowledge/entry';
import type { Cause, Session, Step } from '../trajectory/types';
import type { Run } from './runs';

/** What one session shows of one lesson. */
export interface Sighting {
  key: string;
  step: number;
  /** Calls lost to it. */
  wasted: number;
  scope?: string;
  /** It may be ordinary trial and error, so it does not count against the session unless it becomes a lesson. */
  weak?: boolean;
  command?: string;
  /** The program that failed at this step, with its folder. */
  failed?: string;
  words?: string[];
  cause?: Cause;
  /** What worked afterwards. */
  fix?: string;
  folder?: string;
  flag?: boolean;
}

/** How one command fared in one session. */
export interface CommandNote {
  command: string;
  words: string[];
  folder: string;
  kind?: Run['kind'];
  passes: number;
  failures: number;
  /** The step of the last pass. */
  passedAt?: number;
  /** Its last run failed because the command itself does not exist. */
  isGone?: boolean;
}

/** Everything that mining keeps of a session, so that trajectories need not be loaded again. */
export interface Notes {
  sightings: Sighting[];
  commands: CommandNote[];
  edited: string[];
  /** Files that were shown to exist. */
  files: string[];
}

export interface NotedSession {
  sessionId: string;
  timestamp: string;
  scopes: string[];
  delivered?: string[];
  notes: Notes;
}

/** A sighting, with its session and that session's place in the history. */
export interface Seen extends Sighting {
  session: NotedSession;
  order: number;
}

export interface Failure {
  index: number;
  step: Step;
  causes: Cause[];
  culprit?: Run;
}

export interface SessionView extends Pick<Session, 'steps' | 'messages'> {
  /** By step. */
  runs: Run[][];
  failures: Failure[];
}

export interface Draft {
  kind: Kind;
  text: string;
  status?: Status;
  reason?: string;
  /** What one sighting is worth beside a wasted call. */
  worth?: number;
  trigger?: Trigger;
  replacement?: string;
  reliesOn?: string[];
  /** A path whose existence would contradict the lesson. */
  absent?: string;
  personal?: boolean;
  general?: string;
}

/** Sightings whose key starts with the rule's name are its to judge. */
export interface Rule {
  name: string;
  /** Sightings within one session. */
  observe?(view: SessionView): Sighting[];
  /** Sightings that only the whole history reveals. */
  survey?(history: NotedSession[]): Seen[];
  /** The lesson for one key, if its sightings earn one. They come oldest first. */
  conclude(seen: Seen[], history: NotedSession[]): Draft | undefined;
}

export function sessionsIn(seen: Seen[]): number {
  return new Set(seen.map(({ order }) => order)).size;
}

export function lastOrder(seen: Seen[]): number {
  return seen.at(-1)?.order ?? -1;
}

/** The steps after a failure, with their indexes, until `stop` or the limit. */
export function stepsAfter(
  { steps }: SessionView,
  index: number,
  limit: number,
  stop?: (step: Step) => boolean,
): [Step, number][] {
  const following = steps.slice(index + 1, index + 1 + limit).map((step, offset): [Step, number] => [step, index + 1 + offset]);
  const end = stop ? following.findIndex(([step]) => stop(step)) : -1;
  return end < 0 ? following : following.slice(0, end);
}

/** A subagent may have edited too. */
export function mayHaveEdited({ tool, isError }: Step): boolean {
  return (tool === 'Edit' || tool === 'Write' || tool === 'Task') && !isError;
}

export function inFolder(folder: string | undefined, command: string): string {
  return !folder || folder === '.' ? command : `cd ${folder} && ${command}`;
}
