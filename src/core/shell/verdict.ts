import { anyOf } from '../text/regex';
import { actionsOf, checkKindOf, commits } from './classify';
import { parseShell } from './parse';

export type Verdict = 'passed' | 'failed' | 'unseen';

/** A runner's own word that the run failed. */
const RED_SUMMARY = anyOf('m', [
  /^ *[1-9]\d* (?:fail|failed|failing)\b/,
  /^(?:--- FAIL:|FAIL(?:\s|$)|FAILED[: (]|not ok \d|(?:#|ℹ) fail [1-9])/,
  /^ *(?:Tests?|Test Files|Test Suites):? +[1-9]\d* failed/,
  /^=+ .{0,80}\b[1-9]\d* (?:failed|errors?)\b/,
  /\b[1-9]\d* examples?, [1-9]\d* failures?|^FAILURES!/,
  /script "[^"\n]{1,60}" exited with code [1-9]|ERROR task failed|script failed \(code [1-9]/,
  /^npm (?:ERR!|error) |ELIFECYCLE|ERR_PNPM_|^error Command failed|Failed to run task|^error: Recipe .{1,60} failed/,
  /^g?make(?:\[\d+\])?: \*\*\*|BUILD FAILURE|BUILD FAILED|^Build FAILED|^Failed! /,
  /^test result: FAILED|^error: could not compile|^error\[E\d+\]/,
  /^Found [1-9]\d* errors?(?![^\n]*0 remaining)|problems? \([1-9]\d* errors?|\b[1-9]\d* issues:$|error (?:TS|CS)\d{4}/,
  /^[^\s:]{1,200}\.go:\d+:\d+: /,
]);

const GREEN_SUMMARY = anyOf('m', [
  /\b0 (?:fail|failed|failures|issues|errors)\b|\b\d+ (?:pass|passed|passing)\b|^(?:ok\s|PASS\b|OK\b|Passed!|(?:#|ℹ) fail 0)/,
  /BUILD SUCCESS|Build succeeded|All checks passed|No (?:fixes applied|issues)|test result: ok|^\[[^\]\n]{1,80} [0-9a-f]{7,}\]/,
]);

/** A complaint from the shell or from a program's argument parser. It comes first or last in the output. */
const USAGE_ERROR = anyOf('mi', [
  /^[^\s:]{1,60}:(?:\w{1,10}:)?(?: ?(?:line )?\d+:)? (?:[^\n:]{1,200}: )?(?:command not found|not found$|no such file or directory)/,
  /^[^\s:]{1,60}: (?:illegal|invalid|unrecognized|unknown) option/,
  /^error: (?:unrecognized|unexpected|unknown|no such) (?:subcommand|argument|command|option|flag)|^error: script not found/,
  /is not recognized as (?:the name|a name|an internal)|^fatal: /,
]);

/** Error text that a passing run may also print. */
const ERROR_TEXT =
  /^(?:Traceback \(most recent call last\)|[\w.]{0,40}(?:Error|Exception): |error: |panic: |\S{1,200}: No module named )/m;
const KEEPS_SUMMARY = new Set(['tail', 'tee', 'cat', 'select-object', 'out-string']);
const EXITS_1_WITHOUT_A_MATCH = /^(?:rg|e?grep|diff|cmp|test|\[|which|pgrep|lsof|findstr)$/;

/** Decides a shell call from its exit status and, since a pipe hides that status, from the runner's summary. */
export function judgeRun(line: string, output: string, flagged: boolean, exitCode: number | undefined): Verdict {
  const { invocations, masksExit } = parseShell(line);
  const ends = output.length > 4000 ? `${output.slice(0, 1000)}\n${output.slice(-3000)}` : output;
  const actions = actionsOf(line);
  if (flagged || exitCode) {
    const foundNothing =
      exitCode === 1 && EXITS_1_WITHOUT_A_MATCH.test(invocations.at(-1)?.program ?? '') && !USAGE_ERROR.test(ends);
    if (!foundNothing || RED_SUMMARY.test(ends)) return 'failed';
    return actions.length > 0 ? 'unseen' : 'passed';
  }
  if (actions.length === 0) return USAGE_ERROR.test(output.slice(0, 300).split('\n', 1)[0] ?? '') ? 'failed' : 'passed';

  const runsCheck = actions.some(checkKindOf) || commits(line);
  const exitIsUnsure = masksExit || exitCode === undefined;
  if ((runsCheck || masksExit) && RED_SUMMARY.test(ends) && !endsGreen(ends, exitIsUnsure)) return 'failed';
  if (!exitIsUnsure || GREEN_SUMMARY.test(ends)) return 'passed';
  if (USAGE_ERROR.test(ends) || ERROR_TEXT.test(ends.slice(-600))) return 'failed';
  return actions.every(({ filters }) => filters.every((filter) => KEEPS_SUMMARY.has(filter))) ? 'passed' : 'unseen';
}

/** Tests of tooling print failure summaries of their own. A trusted exit code of 0 and a green last word outrank them. */
function endsGreen(output: string, exitIsUnsure: boolean): boolean {
  const lastLines = output.trimEnd().split('\n').slice(-5).join('\n');
  return !exitIsUnsure && GREEN_SUMMARY.test(lastLines) && !RED_SUMMARY.test(lastLines);
}
