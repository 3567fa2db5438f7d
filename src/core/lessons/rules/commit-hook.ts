import { tally, unique } from '../../collections';
import { commits, type CheckKind } from '../../shell/classify';
import { code, listed } from '../../text/format';
import type { Cause } from '../../trajectory/types';
import { sessionsIn, type Rule } from '../rule';
import { usualCommand } from './project-commands';

const CHECK_FOR: Partial<Record<Cause['kind'], CheckKind>> = { compile: 'typecheck', lint: 'lint', format: 'lint', test: 'test' };

/** Commits that a git hook turned down, for a check that could have been run first. */
export const commitHook: Rule = {
  name: 'commit-hook',

  observe: ({ failures }) =>
    failures.flatMap(({ index, step, causes }) => {
      // A line that runs a check itself may have failed before it reached the commit.
      const cause =
        commits(step.input) && /hook|husky|pre-commit/i.test(step.output ?? '')
          ? causes.find(({ kind }) => CHECK_FOR[kind])
          : undefined;
      return cause ? { key: 'commit-hook:', step: index, wasted: 1, scope: 'git', cause } : [];
    }),

  conclude(seen, history) {
    const kinds = tally(seen.map(({ cause }) => cause && CHECK_FOR[cause.kind])).map(([kind]) => kind);
    const commands = unique(kinds.flatMap((kind) => usualCommand(kind, history) ?? []));
    if (sessionsIn(seen) < 2 || commands.length === 0) return undefined;
    return {
      kind: 'failure',
      text: `The pre-commit hook rejects commits that fail its checks. Run ${listed(commands.map(code))} before \`git commit\`.`,
    };
  },
};
