import { mostCommon } from '../../collections';
import { code } from '../../text/format';
import { editedFiles } from '../../trajectory/steps';
import { lastOrder, sessionsIn, type Rule } from '../rule';
import { isPlainName, quote } from '../safety';
import { remedyForLintRule } from './lint-remedies';

const GREEN_SESSIONS_TO_RETIRE = 3;

/** Lint rules that agents keep breaking, or that were already broken where they never edited. */
export const lintRule: Rule = {
  name: 'lint',

  observe: ({ failures, steps }) =>
    failures.flatMap(({ index, causes }) => {
      // golangci-lint reports compile errors under the name "typecheck".
      const findings = causes.filter(({ kind, subject }) => kind === 'lint' && subject !== 'typecheck' && isPlainName(subject));
      const edited = findings.length > 0 ? editedFiles(steps.slice(0, index)) : [];
      return findings.map((cause) => {
        const { file } = cause;
        const isUntouched = file !== undefined && !edited.some((path) => path.endsWith(file) || file.endsWith(path));
        return {
          key: `lint:${cause.subject}`,
          step: index,
          wasted: 1 / findings.length,
          scope: 'lint',
          cause,
          flag: isUntouched,
        };
      });
    }),

  conclude(seen, history) {
    const rule = seen[0]?.cause?.subject ?? '';
    const trigger = { cause: { kind: 'lint' as const, subject: rule } };
    const untouched = seen.filter(({ flag }) => flag);
    if (sessionsIn(untouched) >= 2 && untouched.length > seen.length / 2) {
      const green = history
        .slice(lastOrder(seen) + 1)
        .filter(({ notes }) => notes.commands.some(({ kind, passes }) => kind === 'lint' && passes > 0));
      const isCured = green.length >= GREEN_SESSIONS_TO_RETIRE;
      const file = mostCommon(untouched.map(({ cause }) => cause?.file)) ?? '';
      const where = isPlainName(file) ? `, such as ${code(file)}` : '';
      const text = `Lint already reports ${code(rule)} in files that the session did not touch${where}. Those findings are pre-existing, not caused by your change.`;
      return {
        kind: 'fact',
        text,
        trigger,
        status: isCured ? 'retired' : 'active',
        reason: isCured ? 'Lint has passed in later sessions.' : undefined,
      };
    }
    const remedy = remedyForLintRule(rule);
    const message = quote(mostCommon(seen.map(({ cause }) => cause?.detail)));
    if (sessionsIn(seen) < (remedy ? 2 : 3)) return undefined;
    const text = `New code keeps failing the ${code(rule)} lint rule${!remedy && message ? ` (${message})` : ''}. ${remedy ?? 'Write it to pass that rule from the start.'}`;
    return { kind: 'failure', text, trigger };
  },
};
