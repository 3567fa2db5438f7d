import type { Pattern } from '../patterns/pattern';
import type { Domain } from '../trajectory/types';
import type { ModeReport } from './failure-modes';
import type { Diagnosis, Score, Trend } from './types';

/** The few figures that the status line, the priors and the hooks need, ready to print. */
export interface Summary {
  sessions: number;
  sessionsByDomain: Partial<Record<Domain, number>>;
  /** Over the recent sessions. */
  calls: number;
  repeatedCalls: number;
  latest?: { sessionId: string; domain: Domain; endedAt: string; score: Score; pattern?: Pattern };
  trend: Trend;
  average: number | null;
  likelyDomain: Domain;
  weakestDomain?: Domain;
  lastDiagnosis?: Diagnosis & { score: number };
  /** For the likely domain: its best chains, and its most common low-success ones. */
  best: Pattern[];
  worst: Pattern[];
  modes: ModeReport[];
}

export const EMPTY_SUMMARY: Summary = {
  sessions: 0,
  sessionsByDomain: {},
  calls: 0,
  repeatedCalls: 0,
  trend: 'flat',
  average: null,
  likelyDomain: 'code-development',
  best: [],
  worst: [],
  modes: [],
};
