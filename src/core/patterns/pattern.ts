import type { Interval } from '../statistics';
import type { Domain, Tool } from '../trajectory/types';
import type { Excess } from './significance';

export const MIN_OCCURRENCES = 10;
/** With fewer sessions in a domain, its rates are still unstable. */
export const STABLE_SESSIONS = 40;

export interface Pattern extends Excess {
  domain: Domain;
  chain: Tool[];
  occurrences: number;
  sessions: number;
  /** Sessions with the chain whose outcome is known and was not inferred from the chain itself. */
  rated: number;
  successRate: number | null;
  /** The domain's success rate without the chain. */
  rateWithout: number | null;
  interval: Interval;
  /** How often the check that follows passes first time. */
  checkPassRate: number | null;
  z: number;
  evidence: 'supported' | 'tentative';
  effect: 'helps' | 'hurts';
  foldedUnder?: Tool[];
  /** For a global pattern: in how many projects it holds. */
  projects?: number;
}
