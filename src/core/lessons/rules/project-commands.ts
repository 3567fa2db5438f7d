import { groupBy, memoised, sumBy } from '../../collections';
import type { CheckKind } from '../../shell/classify';
import { code, listed } from '../../text/format';
import { isInProject } from '../../text/paths';
import { inFolder, sessionsIn, type NotedSession, type Rule, type Seen } from '../rule';
import { isSafeCommand } from '../safety';

const OPENINGS: Record<CheckKind, string> = {
  test: 'Run the tests with',
  lint: 'Lint with',
  typecheck: 'Check types with',
  build: 'Build with',
  format: 'Format with',
};
const WORTH: Record<CheckKind, number> = { test: 0.5, lint: 0.4, typecheck: 0.35, build: 0.3, format: 0.25 };
const TEST_FILTER = / (?:-run|-k|-t|--grep|--filter|--test-name-pattern)[ =](?:"[^"]*"|'[^']*'|\S+)| -Dtest=\S+/g;
const SINGLE_FILES =
  /(?: (?!-)\S*\/\S+\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|cs|php)(?:::\S+)?| \S*(?:test|spec)\S*\.\w{2,3}(?:::\S+)?)+/g;
const MOST_VARIANTS = 3;

/** The commands that check this project, ranked by the sessions in which they passed. */
export const projectCommands: Rule = {
  name: 'check',

  survey: (history) => passesIn(history),

  conclude(seen, history) {
    const { scope, folder = '.' } = seen[0] ?? {};
    const kind = scope as CheckKind;
    const [best, ...others] = workingCommands(seen, history);
    if (!best) return undefined;
    // Running a root command from wherever the shell happened to be is no second way to check the project.
    const head = (command: string): string =>
      command
        .split(' ', 3)
        .filter((word) => /^\w[\w:-]*$/.test(word))
        .join(' ');
    const worksAtRoot = history.some(({ notes }) =>
      notes.commands.some((note) => note.folder === '.' && note.passes > 0 && head(note.command) === head(best.command)),
    );
    if (folder !== '.' && worksAtRoot && best.sessions < history.length / 5) return undefined;
    const variants = others.filter(({ sessions }) => sessions >= Math.max(3, best.sessions / 3)).slice(0, MOST_VARIANTS - 1);
    const also =
      variants.length > 0
        ? ` ${listed(variants.map(({ command }) => code(inFolder(folder, command))))} also ${variants.length > 1 ? 'work' : 'works'}.`
        : '';
    const text = `${OPENINGS[kind]} ${code(inFolder(folder, best.command))}${folder === '.' ? ' from the project root' : ''}.${also}`;
    return {
      kind: 'skill',
      text,
      worth: WORTH[kind],
      replacement: inFolder(folder, best.command),
      reliesOn: folder === '.' ? undefined : [folder],
    };
  },
};

function passesIn(history: NotedSession[], only?: CheckKind): Seen[] {
  return history.flatMap((session, order) =>
    session.notes.commands.flatMap((note): Seen[] => {
      const { kind, passedAt: step, folder } = note;
      if (!kind || (only ?? kind) !== kind || step === undefined || !isInProject(folder)) return [];
      const command = generalForm(note.command);
      const key = `check:${kind}${folder === '.' ? '' : `:${folder}`}`;
      return isSafeCommand(command) ? [{ key, step, wasted: 0, command, folder, scope: kind, session, order }] : [];
    }),
  );
}

/** The command without the choice of files and tests that was particular to one run. */
const generalForm = memoised(5000, (command): string => {
  const [program = '', ...args] = command.split(' ');
  const rest = ` ${args.join(' ')}`.trimEnd();
  // After an interpreter, the file is the check itself.
  const runsScript = /^(?:python\d?|node|bash|sh|ruby|pwsh)$/.test(program) && !args[0]?.startsWith('-');
  return (
    program +
    (runsScript
      ? rest
      : rest
          .replace(TEST_FILTER, ' <path>')
          .replace(SINGLE_FILES, ' <path>')
          .replace(/(?: <path>)+/g, ' <path>'))
  );
});

function workingCommands(seen: Seen[], history: NotedSession[]): { command: string; sessions: number }[] {
  const folder = seen[0]?.folder;
  const latest = new Map(
    history.flatMap(({ notes }) => notes.commands.filter((note) => note.folder === folder).map((note) => [note.command, note])),
  );
  const newest = seen.at(-1)?.order ?? 0;
  // Recent use counts for more, so that a project which changed its runner gets the new one.
  const recency = (runs: Seen[]): number =>
    sumBy(new Set(runs.map(({ order }) => order)), (order) => 0.5 ** ((newest - order) / 25));
  return [...groupBy(seen, ({ command = '' }) => command)]
    .filter(([command, runs]) => sessionsIn(runs) >= 2 && !latest.get(command)?.isGone)
    .sort((a, b) => recency(b[1]) - recency(a[1]))
    .map(([command, runs]) => ({ command, sessions: sessionsIn(runs) }));
}

/** The project's usual command for a kind of check. */
export function usualCommand(kind: CheckKind, history: NotedSession[]): string | undefined {
  const seen = passesIn(history, kind).filter(({ folder }) => folder === '.');
  return workingCommands(seen, history)[0]?.command;
}
