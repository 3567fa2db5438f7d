import { tally } from '../collections';
import { clip, code } from '../text/format';
import { changedProject } from '../trajectory/steps';
import type { Step } from '../trajectory/types';
import type { CheckResult, Evaluation } from './evaluator';

export interface Attempt extends Evaluation {
  pattern: string;
  checks: CheckResult[];
  /** The files that this attempt changed. */
  files: string[];
  /** The share of the budget that it spent. */
  spent: number;
}

export interface Anomaly {
  kind: 'same-error' | 'churn' | 'no-progress' | 'runaway-cost';
  text: string;
}

const STUCK_WINDOW = 14;
const STUCK_REPEATS = 3;

/** What looks wrong about the latest attempt, given those before it and the checks as they stood at the start. */
export function audit(attempts: Attempt[], baseline: CheckResult[]): Anomaly[] {
  const [last, previous] = [attempts.at(-1), attempts.at(-2)];
  if (!last || last.unmet.length === 0) return [];
  const anomalies: Anomaly[] = [];
  const again = last.checks.find(({ error }) => error && (previous?.checks ?? baseline).some((check) => check.error === error));
  const [churned, times = 0] = tally(attempts.flatMap(({ files }) => files))[0] ?? [];
  if (again) anomalies.push({ kind: 'same-error', text: `${code(again.command)} fails just as it did before the attempt` });
  if (churned && times >= 2 && (last.quality ?? 0) <= (previous?.quality ?? 0))
    anomalies.push({ kind: 'churn', text: `${code(churned)} was rewritten in ${times} attempts to no effect` });
  if (last.files.length === 0) anomalies.push({ kind: 'no-progress', text: 'the attempt changed nothing' });
  else if (previous && last.met.length <= previous.met.length)
    anomalies.push({ kind: 'no-progress', text: 'no more criteria are met than before' });
  return [...anomalies, ...auditSpending(last.spent, previous?.spent)];
}

/** Also runs between nodes, where it wakes the investor before the attempt is over. */
export function auditSpending(spent: number, previousAttempt: number | undefined): Anomaly[] {
  const isRunaway = spent > 0.6 || (previousAttempt !== undefined && spent > 0.2 && spent > 3 * previousAttempt);
  return isRunaway ? [{ kind: 'runaway-cost', text: `one attempt spent ${Math.round(spent * 100)}% of the budget` }] : [];
}

/** The same audit on a running session: its latest steps keep ending in one failure. */
export function stuckLoop(steps: Step[]): string | undefined {
  const latest = steps.slice(-STUCK_WINDOW);
  const signature = ({ tool, input, causes = [] }: Step): string =>
    `${tool} ${input.split(/[|>]/)[0]?.trim()} ${causes.map(({ subject }) => subject).join()}`;
  const last = latest.findLast((step) => step.isError);
  if (
    !last ||
    latest.slice(latest.indexOf(last) + 1).some((step) => step.tool === last.tool && step.input === last.input && !step.unsettled)
  )
    return undefined;
  const repeats = latest.filter((step) => step.isError && signature(step) === signature(last)).length;
  if (repeats < STUCK_REPEATS || latest.length - latest.indexOf(last) > 5) return undefined;
  const edits = latest.filter(changedProject).length;
  return `${last.tool} ${code(clip(last.input, 60))} has failed the same way ${repeats} times${edits >= STUCK_REPEATS ? `, through ${edits} edits` : ''}.`;
}
