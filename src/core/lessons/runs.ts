import { checkKindOf, isViewer, type CheckKind } from '../shell/classify';
import { parseShell, type Invocation } from '../shell/parse';
import { projectPath } from '../text/paths';
import { isShell, passed } from '../trajectory/steps';
import type { Cause, Step } from '../trajectory/types';

/** One program of a shell step, with what can be known of how it ended. */
export interface Run {
  step: number;
  invocation: Invocation;
  /** As typed, without pipes, redirects, `cd` and the project's absolute path. */
  command: string;
  /** The program and its arguments, with `--flag=value` split in two. */
  words: string[];
  folder: string;
  kind?: CheckKind;
  isViewer: boolean;
  verdict?: 'passed' | 'failed';
}

const KINDS_BY_CAUSE: Partial<Record<Cause['kind'], CheckKind[]>> = {
  test: ['test'],
  lint: ['lint'],
  format: ['lint', 'format'],
  compile: ['typecheck', 'build'],
};

export function wordsOf({ program, args, text }: Invocation): string[] {
  const variables = /^(?:\w+=\S* )+/.exec(text)?.[0].trim().split(' ') ?? [];
  return [program, ...args.slice(0, 30).flatMap((arg) => /^(-[\w-]+)=(.+)/.exec(arg)?.slice(1) ?? arg), ...variables];
}

export function runsOf(step: Step, index: number, root: string | undefined): Run[] {
  if (!isShell(step)) return [];
  const runs = parseShell(step.input).invocations.map((invocation): Run => {
    return {
      step: index,
      invocation,
      command: withoutRoot(invocation.text, root),
      words: wordsOf(invocation).map((word) => withoutRoot(word, root)),
      folder: invocation.cds.reduce((folder, target) => projectPath(target, root, folder), step.cwd ?? '.'),
      kind: checkKindOf(invocation),
      isViewer: invocation.isFilter || isViewer(invocation),
      verdict: passed(step) && !invocation.mayFailUnseen ? 'passed' : undefined,
    };
  });
  const culprit = step.isError ? culpritOf(runs, step.causes ?? []) : undefined;
  if (culprit) culprit.verdict = 'failed';
  return runs;
}

export function hasWord(words: string[], word: string): boolean {
  const isShortOption = /^-\w$/.test(word);
  return words.some((own) => own === word || (isShortOption && /^-\w{2,5}$/.test(own) && own.includes(word.slice(1))));
}

/** A subcommand has to stand in its place: `npm test` is not `npm run lint test`. A word after an option may be its value. */
export function matchesCommand(words: string[], command: string[]): boolean {
  if (words[0] !== command[0] || !command.every((word) => hasWord(words, word))) return false;
  const isOption = (word = '-'): boolean => word.startsWith('-');
  const firstOperand = words.findIndex((word, at) => at > 0 && !isOption(word) && !isOption(words[at - 1]));
  return isOption(command[1]) || firstOperand < 0 || words.slice(0, firstOperand + 1).includes(command[1] ?? '');
}

/** The same for a line that may put a wrapper, such as `time` or `xargs`, before a program that is given a bad option. */
export function holdsCommand(words: string[], command: string[]): boolean {
  const start = command.at(-1)?.startsWith('-') ? words.indexOf(command[0] ?? '') : 0;
  return start >= 0 && matchesCommand(words.slice(start), command);
}

export function withoutRoot(text: string, root: string | undefined): string {
  return root && text.includes(root) ? text.replaceAll(`${root}/`, '').replaceAll(root, '.') : text;
}

/** Which program of a failed line is to blame. When that cannot be told, none is. */
function culpritOf(runs: Run[], causes: Cause[]): Run | undefined {
  const actions = runs.filter((run) => !run.isViewer);
  for (const { kind, subject } of causes) {
    const named = /^(?:unknown-word|missing-(?:program|script))$/.test(kind)
      ? runs.find((run) => hasWord(run.words, subject))
      : undefined;
    if (named) return named;
  }
  if (actions.length <= 1) return actions[0] ?? (runs.length === 1 ? runs[0] : undefined);
  const expected = causes.flatMap(({ kind }) => KINDS_BY_CAUSE[kind] ?? []);
  const byKind = expected.flatMap((kind) => actions.filter((run) => run.kind === kind));
  return byKind[0];
}
