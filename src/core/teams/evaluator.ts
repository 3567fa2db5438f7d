import type { Digest } from '../trajectory/digest';
import type { ProblemType } from './team';

export interface CheckResult {
  command: string;
  passed: boolean;
  /** Names the failure, so that the same one can be recognised again. */
  error?: string;
  output?: string;
}

export interface Evaluation {
  quality: number | null;
  met: string[];
  unmet: string[];
}

const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|spec)\/|[._-](?:test|spec)\.|(?:^|\/)test[_.]/;
const WHAT_CHECKS_RUN = /(?:^|\/)(?:package\.json|Makefile|pytest\.ini|tox\.ini|[\w.]*(?:jest|vitest|eslint|mocha)[\w.]*)$/;

/** Quality from the diff and the checks. What the agent says of its own work plays no part. */
export function evaluate(type: ProblemType, changedFiles: string[], before: CheckResult[], after: CheckResult[]): Evaluation {
  if (type === 'research') return { quality: null, met: [], unmet: [] };
  if (changedFiles.length === 0) return { quality: 1, met: [], unmet: ['the work changes something'] };
  if (after.length === 0) return { quality: null, met: ['the work changes something'], unmet: [] };

  const passedBefore = (command: string): boolean => before.some((check) => check.command === command && check.passed);
  const regressed = after.some(({ command, passed }) => !passed && passedBefore(command));
  const repaired = after.some(({ command, passed }) => passed && !passedBefore(command));
  const onlyMovedTheGoal =
    type === 'code_fix' && repaired && changedFiles.every((file) => TEST_FILE.test(file) || WHAT_CHECKS_RUN.test(file));
  const criteria: [string, boolean][] = [
    ...after.map(({ command, passed }): [string, boolean] => [`${command} passes`, passed]),
    ['no regression', !regressed],
    ...(onlyMovedTheGoal ? [['the fix changes the code, not only its checks', false] as [string, boolean]] : []),
  ];
  const unmet = criteria.filter(([, isMet]) => !isMet).map(([name]) => name);
  // Checks that passed before and after show only that nothing broke; a 5 needs one that the work turned green, or a new test.
  const isProven = repaired || changedFiles.some((file) => TEST_FILE.test(file));
  const quality = unmet.length === 0 ? (isProven ? 5 : 4) : regressed ? 1 : repaired && !onlyMovedTheGoal ? 3 : 2;
  return { quality, met: criteria.filter(([, isMet]) => isMet).map(([name]) => name), unmet };
}

/** The same scale for a session that was only watched, from the evidence behind its outcome. */
export function qualityOfSession({ outcome, checks, wasted, turns }: Digest): number | null {
  if (outcome === 'success') return /\+\.*$/.test(checks) && wasted <= turns / 10 ? 5 : 4;
  return outcome === 'partial' ? 2 : outcome === 'failed' ? 1 : null;
}
