import { posix } from 'node:path';
import { forEachChild, parse, type Command, type SyntaxNode } from 'unbash';
import { memoised } from '../collections';

/** One program run by a shell line, without its redirects. */
export interface Invocation {
  /** The program's bare name, lower case. */
  program: string;
  /** Arguments with their quotes removed. */
  args: string[];
  /** As typed, with any leading variable assignments. */
  text: string;
  /** The targets of the `cd` commands that came before it on the line. */
  cds: string[];
  /** It only reads another program's output, as `tail` does in `npm test | tail`. */
  isFilter: boolean;
  /** The programs that its output is piped through. */
  filters: string[];
  writesFile: boolean;
  /** A `||` or `;` follows it, so the line can pass although it failed. */
  mayFailUnseen: boolean;
}

export interface ShellLine {
  invocations: Invocation[];
  /** The line's exit code can be 0 although one of its programs failed. */
  masksExit: boolean;
}

const LONGEST_LINE = 4000;
const CHANGE_DIRECTORY = new Set(['cd', 'pushd', 'set-location']);
// Agents run the same few lines over and over.
export const parseShell = memoised(5000, (line) => parseLine(line.slice(0, LONGEST_LINE)));

function parseLine(line: string): ShellLine {
  const result: ShellLine = { invocations: [], masksExit: false };
  let cds: string[] = [];

  function visit(node: SyntaxNode): void {
    if (node.type === 'Command') {
      const invocation = toInvocation(node, cds);
      if (invocation && CHANGE_DIRECTORY.has(invocation.program)) cds = [...cds, invocation.args.at(-1) ?? '~'];
      else if (invocation) result.invocations.push(invocation);
    } else if (node.type === 'Pipeline') {
      const starts = node.commands.map((command) => {
        const start = result.invocations.length;
        visit(command);
        return start;
      });
      const filters = result.invocations.slice(starts[1] ?? Infinity);
      for (const source of result.invocations.slice(starts[0], starts[1]))
        source.filters = filters.map((filter) => filter.program);
      for (const filter of filters) filter.isFilter = true;
      result.masksExit ||= filters.length > 0;
    } else if (node.type !== 'Word' && node.type !== 'Function') {
      const carriesOn =
        node.type === 'AndOr' ? node.operators.includes('||') : node.type === 'Script' || node.type === 'CompoundList';
      const first = result.invocations.length;
      forEachChild(node, (child) => {
        if (carriesOn) for (const earlier of result.invocations.slice(first)) earlier.mayFailUnseen = result.masksExit = true;
        visit(child);
      });
    }
  }

  // PowerShell's call operator is the one part of its usual lines that bash would misread.
  visit(parse(line.replace(/^\s*& /, '')));
  return result;
}

function toInvocation(command: Command, cds: string[]): Invocation | undefined {
  if (!command.name) return undefined;
  const assignments = command.prefix.flatMap((item) => (item.type === 'Assignment' ? item.text : []));
  const name = wordValue(command.name).replaceAll('\\', '/');
  return {
    program: posix
      .basename(name)
      .toLowerCase()
      .replace(/\.(?:exe|cmd|bat)$/, ''),
    args: command.args.map((arg) => (arg.type === 'Word' ? wordValue(arg) : arg.text)),
    text: [...assignments, command.name.text, ...command.args.map((arg) => arg.text)].join(' '),
    cds,
    isFilter: false,
    filters: [],
    mayFailUnseen: false,
    writesFile: command.redirects.some(
      (redirect) =>
        redirect.type === 'Redirect' &&
        /^>>?$/.test(redirect.operator) &&
        !redirect.descriptor &&
        !/^(?:\/dev\/|\$null)/.test(redirect.target?.text ?? ''),
    ),
  };
}

/** Bash takes a backslash as an escape, which would garble the paths in a Windows command. */
function wordValue(word: { text: string; value: string }): string {
  return /^[\w.:-]*(?:\\[\w.-]+)+\\?$/.test(word.text) ? word.text : word.value;
}
