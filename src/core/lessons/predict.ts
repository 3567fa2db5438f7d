import { bestFirst, type Entry, type Trigger } from '../knowledge/entry';
import { findCauses } from '../shell/causes';
import { parseShell } from '../shell/parse';
import { isUnder, projectPath } from '../text/paths';
import type { Call } from '../trajectory/call';
import { toolErrorCauses } from '../trajectory/tool-errors';
import type { Cause } from '../trajectory/types';
import { errorSignature } from './rules/errors';
import { inFolder } from './rule';
import { holdsCommand, withoutRoot, wordsOf } from './runs';

const MOST_WARNINGS = 3;

/** Where a call is made: the checkout, and the shell's folder within it. */
export interface Whereabouts {
  root?: string;
  folder: string;
}

function triggered<Lesson extends Entry>(lessons: Lesson[], matches: (trigger: Trigger) => boolean): Lesson[] {
  const usable = lessons.filter(
    ({ status, mined }) => (status === 'active' || status === 'candidate') && mined?.trigger && matches(mined.trigger),
  );
  return bestFirst(usable).slice(0, MOST_WARNINGS);
}

/** The lessons which say that a call is about to fail: it cannot work here, or it has lately failed most times for a known cause. */
export function risksOf<Lesson extends Entry>(call: Call, lessons: Lesson[], { root, folder }: Whereabouts): Lesson[] {
  const runs = (call.tool === 'Bash' ? parseShell(call.input).invocations : []).map((invocation) => ({
    words: wordsOf(invocation),
    command: withoutRoot(invocation.text, root),
    hasVariables: /^\w+=/.test(invocation.text),
    folder: invocation.cds.reduce((current, target) => projectPath(target, root, current), folder),
    operands: /^(?:cat|head|tail|sed|ls|grep|rg|wc|nl|find)$/.test(invocation.program) ? invocation.args : [],
  }));
  const paths = [
    ...(call.tool === 'Write' ? [] : call.paths.map((path) => projectPath(path, root, folder))),
    ...runs.flatMap((run) => run.operands.map((operand) => projectPath(operand, root, run.folder))),
  ];
  return triggered(lessons, ({ command, bare, folder: only, path, tool, lately }) => {
    if (runs.some((run) => lately?.includes(inFolder(run.folder, run.command)))) return true;
    if (bare) return runs.some((run) => run.command === command?.join(' '));
    if (command)
      return runs.some((run) => holdsCommand(run.words, command) && (only ?? run.folder) === run.folder && !run.hasVariables);
    if (path) return paths.some((candidate) => isUnder(path, candidate));
    return tool !== undefined && tool[0] === call.name && tool[1] === call.input;
  });
}

/** The lessons that hold the fix for an error. */
export function fixesFor<Lesson extends Entry>(
  output: string,
  lessons: Lesson[],
  { root, folder }: Whereabouts,
  call?: Call,
): Lesson[] {
  const ends = output.length > 20_000 ? `${output.slice(0, 10_000)}\n${output.slice(-10_000)}` : output;
  const causes =
    call?.tool === 'Bash'
      ? findCauses(ends)
      : toolErrorCauses(call ?? { tool: 'Other', input: '', paths: [] }, ends, () => undefined);
  const local = (path: string): string => projectPath(path, root, folder);
  const fits = ({ kind, subject }: NonNullable<Trigger['cause']>, cause: Cause): boolean => {
    if (kind === 'test' && subject && cause.file && isUnder(subject, local(cause.file))) return true;
    if (kind !== cause.kind) return false;
    if (subject === undefined) return true;
    return kind === 'error'
      ? errorSignature(subject) === errorSignature(cause.subject)
      : subject === (kind === 'missing-path' ? local(cause.subject) : cause.subject);
  };
  return triggered(lessons, ({ cause: expected }) => expected !== undefined && causes.some((cause) => fits(expected, cause)));
}
