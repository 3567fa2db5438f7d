import type { Cause } from '../trajectory/types';

export const KINDS = ['skill', 'review', 'failure', 'valuation', 'diagnosis', 'fact'] as const;
export const TIERS = ['local', 'global'] as const;
export const LONGEST_ENTRY = 100_000;

export type Kind = (typeof KINDS)[number];
export type Tier = (typeof TIERS)[number];
export type Origin = 'mined' | 'user' | 'agent' | 'import' | 'run' | 'team' | 'federated';

/**
 * `proposed` waits for the user or for more evidence, and reaches no priors. `candidate` was seen once: only the predictor
 * uses it. `dropped` is the librarian's doing and can be undone.
 */
export type Status = 'active' | 'proposed' | 'candidate' | 'retired' | 'dismissed' | 'dropped';

export type Decision = 'pin' | 'unpin' | 'approve' | 'dismiss' | 'restore';

export interface Evidence {
  sessionId: string;
  /** Index of the main-thread step. */
  step: number;
  at: string;
  note: string;
}

/** When a lesson applies. `cause` recognises a failure; the others foresee one. */
export interface Trigger {
  /** The program, then words that must all be among its arguments. */
  command?: string[];
  /** The command fails only when it has no further words. */
  bare?: true;
  path?: string;
  tool?: [name: string, input: string];
  /** Commands that are right to run, but have lately failed most times for this lesson's cause. */
  lately?: string[];
  /** Only in this folder. */
  folder?: string;
  cause?: Pick<Cause, 'kind'> & { subject?: string };
}

/** Sessions in which a lesson applied, and how many of them made the mistake. */
export interface Exposure {
  sessions: number;
  repeats: number;
}

export interface Impact {
  delivered: number;
  before: Exposure;
  since: Exposure;
}

export interface MinedFacts {
  rule: string;
  key: string;
  /** The activity in which the mistake can happen: a tool, or a program's name. */
  scope?: string;
  trigger?: Trigger;
  /** What to run instead, for a command that has never worked here. */
  replacement?: string;
  lastSeen: string;
  /** Cost and frequency, aged by later sessions. Lessons rank by it. */
  weight: number;
  evidence: Evidence[];
  impact?: Impact;
  reliesOn?: string[];
  seenOnDisk?: string[];
  /** A path whose existence contradicts the lesson. */
  absent?: string;
  /** Set while the state of the disk is what retires it. */
  diskReason?: string;
  /** A quirk of this machine, not for teammates. */
  personal?: boolean;
  /** The lesson without this project's specifics, for federation. */
  general?: string;
}

export interface Entry {
  id: string;
  kind: Kind;
  text: string;
  origin: Origin;
  status: Status;
  updatedAt: string;
  /** Why it has its status, or why it is global. */
  reason?: string;
  pinned?: boolean;
  /** The user wrote or approved the text, so mining leaves it as it is. */
  edited?: boolean;
  approved?: boolean;
  /** The user undid the librarian's work on it. */
  keep?: boolean;
  sessions?: number;
  wastedCalls?: number;
  /** The sessions or runs that stated it. */
  confirmedBy?: string[];
  mined?: MinedFacts;
}

export interface TieredEntry extends Entry {
  tier: Tier;
}

/** Lessons are the few entries that agents are told unasked; the rest are found by search. */
export function isLesson({ origin }: Entry): boolean {
  return origin !== 'import' && origin !== 'run';
}

export function isLive({ status }: Entry): boolean {
  return status === 'active' || status === 'proposed';
}

// What a person wrote down outranks all but the costliest mined lessons.
const HAND_WRITTEN_WEIGHT = 25;
const BORROWED_WEIGHT = 2;

export function bestFirst<Ranked extends Entry>(entries: Ranked[]): Ranked[] {
  const weight = ({ mined, origin }: Entry): number =>
    mined?.weight ?? (origin === 'user' || origin === 'team' ? HAND_WRITTEN_WEIGHT : BORROWED_WEIGHT);
  return entries.toSorted(
    (a, b) => Number(b.pinned ?? false) - Number(a.pinned ?? false) || weight(b) - weight(a) || (a.id < b.id ? -1 : 1),
  );
}
