import { percent } from '../text/format';
import { audit, type Anomaly, type Attempt } from './auditor';
import type { CheckResult } from './evaluator';

export const SIGNALS = ['explore', 'exploit', 'deliver', 'reboot'] as const;

export type Signal = (typeof SIGNALS)[number];

export interface Valuation {
  signal: Signal;
  reason: string;
  /** What the auditor found, if the investor woke it. */
  anomalies: Anomaly[];
}

export interface Position {
  attempts: Attempt[];
  baseline: CheckResult[];
  attemptsLeft: number;
  /** The share of the budget spent so far. */
  spent: number;
}

/** Weighs progress against spend: go on with this team, change it, hand over what there is, or start from a clean tree. */
export function valuate({ attempts, baseline, attemptsLeft, spent }: Position): Valuation {
  const [last, previous] = [attempts.at(-1), attempts.at(-2)];
  if (!last || last.unmet.length === 0) {
    return {
      signal: 'deliver',
      reason: last?.quality === null ? 'there is no check to improve against' : 'every criterion is met',
      anomalies: [],
    };
  }
  const isImproving = (last.quality ?? 0) > (previous?.quality ?? 2);
  // Spend with nothing to show for it wakes the auditor.
  const anomalies = isImproving && last.spent < 0.5 ? [] : audit(attempts, baseline);
  const verdict = (signal: Signal, reason: string): Valuation => ({ signal, reason, anomalies });
  if (attemptsLeft <= 0) return verdict('deliver', 'no attempts are left');
  if (spent + last.spent / 2 >= 1)
    return verdict('deliver', `${percent(spent)} of the budget is spent, too much for another attempt`);
  if (last.unmet.includes('no regression') || anomalies.some(({ kind }) => kind === 'churn'))
    return verdict('reboot', 'the changes so far do more harm than good');
  if (anomalies.length > 0) return verdict('explore', 'this team is not getting anywhere');
  return verdict('exploit', isImproving ? 'the last attempt made progress' : 'the failure has changed, so the work is moving');
}

/** When the auditor wakes the investor in mid-attempt: are the remaining nodes still affordable? */
export function canAffordRest(spent: number, spentThisAttempt: number, nodesDone: number, nodesLeft: number): boolean {
  return spent + (spentThisAttempt / nodesDone) * Math.min(1, nodesLeft) <= 1;
}
