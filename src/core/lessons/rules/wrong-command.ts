import { mostCommon, tally } from '../../collections';
import { gitSubcommand, headOf } from '../../shell/classify';
import { code } from '../../text/format';
import type { Cause } from '../../trajectory/types';
import {
  lastOrder,
  mayHaveEdited,
  sessionsIn,
  stepsAfter,
  type CommandNote,
  type Draft,
  type Failure,
  type NotedSession,
  type Rule,
  type Seen,
  type SessionView,
  type Sighting,
} from '../rule';
import { hasWord, matchesCommand, type Run } from '../runs';
import { isPlainName, isSafeCommand, quote } from '../safety';

const SEARCH_AHEAD = 8;
const MIN_SIMILARITY = 0.3;
const RED_CHECK: Cause['kind'][] = ['test', 'lint', 'format', 'ignored-path'];

/** A command that does not work in this project or on this machine, and the similar one that did. */
export const wrongCommand: Rule = {
  name: 'command',
  observe: (view) => view.failures.flatMap((failure) => sight(failure, view) ?? []),
  conclude,
};

function sight({ index, step, causes, culprit }: Failure, view: SessionView): Sighting | undefined {
  if (!culprit) return undefined;
  const misuse = causes.find(({ kind, subject }) =>
    kind === 'missing-program'
      ? subject.split('/').at(-1) === culprit.words[0]
      : (kind === 'unknown-word' || kind === 'missing-script') && hasWord(culprit.words, subject),
  );
  if (misuse?.kind === 'missing-script' && culprit.folder !== '.') return undefined;
  if (!misuse && (culprit.isViewer || gitSubcommand(culprit.invocation) || causes.some(({ kind }) => RED_CHECK.includes(kind))))
    return undefined;
  const words = misuse ? wordsUpTo(misuse, culprit, step.output ?? '') : culprit.words.filter((word) => !/[/.]/.test(word));
  if (words.length === 0 || !words.every(isPlainName)) return undefined;

  const later = stepsAfter(view, index, SEARCH_AHEAD, misuse ? undefined : mayHaveEdited).flatMap(
    ([, at]) => view.runs[at] ?? [],
  );
  const worked = later.filter((run) => run.verdict === 'passed' && run.folder === culprit.folder && isSafeCommand(run.command));
  const isBare = !misuse && causes[0]?.kind === 'error' && culprit.command === words.join(' ');
  const fix =
    worked.find((run) => isReplacement(run, culprit, words)) ??
    worked.find(({ command }) => isBare && command.startsWith(`${culprit.command} `));
  // Calls cancelled along with this one were lost to it too.
  const collateral = stepsAfter(view, index, 4, ({ unsettled }) => unsettled !== 'cancelled').length;
  return {
    key: `command:${words.join(' ')}`,
    step: index,
    wasted: 1 + collateral,
    // A session that follows the lesson runs only the replacement, and the lesson applied to it all the same.
    scope: culprit.kind ?? fix?.words[0] ?? words[0],
    weak: !misuse,
    command: culprit.command,
    words,
    cause: misuse ?? causes[0] ?? { kind: 'error', subject: `exit code ${step.exitCode}` },
    fix: fix && (fix.isViewer || gitSubcommand(fix.invocation) ? withoutOperands(fix) : fix.command),
    folder: culprit.folder,
  };
}

function wordsUpTo({ kind, subject }: Cause, { invocation }: Run, output: string): string[] {
  if (kind === 'missing-program') return [invocation.program];
  // Behind a wrapper, the complaint names the program that it comes from.
  const whole = headOf(invocation);
  const head = whole.slice(
    Math.max(
      0,
      whole.findIndex((word) => output.startsWith(`${word}: `)),
    ),
  );
  return [...(head.includes(subject) ? head.slice(0, head.indexOf(subject)) : head), subject];
}

function withoutOperands({ invocation }: Run): string {
  return [...headOf(invocation), ...invocation.args.filter((arg) => arg.startsWith('-'))].join(' ');
}

/** Whatever ran next is not a fix: it has to be the same job, done another way. */
function isReplacement(run: Run, failed: Run, trigger: string[]): boolean {
  if (matchesCommand(run.words, trigger) && !/^\w+=/.test(run.command)) return false;
  if (run.command === failed.command || run.isViewer !== failed.isViewer) return false;
  const [program = '', failedProgram = ''] = [run.words[0], failed.words[0]];
  const operands = ({ words }: Run): string =>
    words
      .slice(1)
      .filter((word) => !word.startsWith('-'))
      .join(' ');
  if (failed.isViewer)
    return operands(run) === operands(failed) && (program === failedProgram || (trigger.length === 1 && operands(run) !== ''));
  if (program.startsWith(failedProgram) && program !== failedProgram) return true;
  const shared = new Set(run.words.filter((word) => failed.words.includes(word))).size;
  const similarity = shared / new Set([...run.words, ...failed.words]).size;
  const sameCheck = failed.kind !== undefined && run.kind === failed.kind;
  return sameCheck || (similarity >= MIN_SIMILARITY && shared >= 2 && (run.kind === failed.kind || shared >= 3));
}

function conclude(seen: Seen[], history: NotedSession[]): Draft | undefined {
  const { words = [], cause, weak, step = 0 } = seen.at(-1) ?? {};
  const fix = mostCommon(seen.map((sighting) => sighting.fix));
  const sameCause = tally(new Map(seen.map(({ order, cause }) => [order, cause?.subject])).values())[0]?.[1] ?? 0;
  if (weak && (!fix || sameCause < 2)) return undefined;
  // When the fix only adds arguments, it is the bare command that fails.
  const bare = (weak && fix?.startsWith(`${words.join(' ')} `)) || undefined;
  const isSame = (note: CommandNote): boolean => (bare ? note.command === words.join(' ') : matchesCommand(note.words, words));
  const passes = history.flatMap(({ notes }, order) =>
    notes.commands.filter((note) => note.passes > 0 && note.command !== fix && isSame(note)).map((note) => ({ ...note, order })),
  );
  const last = lastOrder(seen);
  const worksNow = passes.some(({ order, passedAt = 0 }) => order > last || (order === last && passedAt > step));
  const sessions = sessionsIn(seen);
  if (weak && ((passes.length > 0 && !worksNow) || passes.length > sessions)) return undefined;
  if (sessions < 2 && worksNow) return undefined;

  const name = code(weak ? shownForm(seen, words) : words.join(' '));
  const problem = problemOf(name, cause, weak);
  const example = seen.findLast((sighting) => sighting.fix === fix)?.command ?? '';
  return {
    kind: 'failure',
    text: `${problem} ${remedyOf(example, fix, words)}`.trim(),
    status: worksNow ? 'retired' : sessions < 2 ? 'candidate' : 'active',
    reason: worksNow ? `${name} has worked since.` : undefined,
    // A command that has passed here before fails only in some states, which the predictor cannot see.
    trigger: {
      ...(passes.length < sessions && { command: words, bare }),
      cause: cause && { kind: cause.kind, subject: cause.subject },
    },
    replacement: passes.length === 0 ? fix : undefined,
    personal: cause?.kind === 'missing-program' || (!weak && cause?.kind === 'unknown-word'),
    general:
      weak || cause?.kind === 'missing-script'
        ? undefined
        : `${problem.replace(' here', ' on this machine')} ${generalRemedy(example, fix, words)}`,
  };
}

function shownForm(seen: Seen[], words: string[]): string {
  const command = mostCommon(seen.map((sighting) => sighting.command)) ?? '';
  return isSafeCommand(command) ? command : words.join(' ');
}

function problemOf(name: string, cause: Cause | undefined, weak: boolean | undefined): string {
  if (!weak && cause?.kind === 'missing-program') return `${name} is not on the PATH here.`;
  if (!weak && cause?.kind === 'missing-script') return `${name} fails here: there is no such script.`;
  const why = weak ? quote([cause?.detail, cause?.subject].filter(Boolean).join(' ')) : cause?.detail?.toLowerCase();
  return `${name} fails here${why ? ` (${why})` : ''}.`;
}

/** A remedy that names nothing of this project. */
function generalRemedy(failed: string, fix: string | undefined, [program = '', ...rest]: string[]): string {
  const other = fix?.split(' ')[0] ?? '';
  const swapsProgram =
    rest.length === 0 && other !== program && (other.startsWith(program) || fix === failed.replace(program, other));
  return swapsProgram && /^[\w-]+$/.test(other) ? `Use ${code(other)} instead.` : remedyOf(failed, undefined, [program, ...rest]);
}

function remedyOf(failed: string, fix: string | undefined, words: string[]): string {
  const option = words.length > 1 && words.at(-1)?.startsWith('-') ? words.at(-1) : undefined;
  if (fix && failed.endsWith(` ${fix}`)) return `Drop the ${code(failed.slice(0, -fix.length))} prefix and run ${code(fix)}.`;
  const onlyDropsOption = option && (!fix || fix.split(' ').every((word) => failed.split(' ').includes(word)));
  if (onlyDropsOption) return `Leave out ${code(option)}.`;
  if (fix && words.length === 1 && fix.startsWith(`${words[0]}`) && !fix.startsWith(`${words[0]} `))
    return `Use ${code(fix.split(' ')[0] ?? '')} instead, as in ${code(fix)}.`;
  return fix ? `Use ${code(fix)} instead.` : 'Do not use it.';
}
