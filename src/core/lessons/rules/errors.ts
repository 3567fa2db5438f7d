import { mostCommon } from '../../collections';
import { code } from '../../text/format';
import { editedFiles, isShell, passed } from '../../trajectory/steps';
import { sessionsIn, stepsAfter, type Rule } from '../rule';
import { isPlainName, isSafeCommand, quote } from '../safety';

/** A skill or tool that agents call although it is not there. */
export const missingTool: Rule = {
  name: 'tool',

  observe: ({ failures }) =>
    failures.flatMap(({ index, step, causes: [cause] }) => {
      if (isShell(step) || !step.name || cause?.kind !== 'unknown-word' || !isPlainName(cause.subject)) return [];
      return { key: `tool:${cause.subject}`, step: index, wasted: 1, scope: 'Bash', cause, words: [step.name, step.input] };
    }),

  conclude(seen) {
    const { cause, words: [name = '', input = ''] = [] } = seen.at(-1) ?? {};
    const subject = cause?.subject ?? '';
    const text = `There is no ${code(subject)} ${/skill/i.test(cause?.detail ?? '') ? 'skill' : 'tool'} here, so calling it fails. Do that job directly with the other tools.`;
    const trigger = { tool: [name, input] as [string, string], cause: { kind: 'unknown-word' as const, subject } };
    return {
      kind: 'failure',
      text,
      status: sessionsIn(seen) < 2 ? 'candidate' : 'active',
      trigger,
      personal: true,
      general: text.replace(' here', ''),
    };
  },
};

export function errorSignature(line: string): string {
  return line
    .toLowerCase()
    .replace(/\b(?:0x)?[0-9a-f]*\d[0-9a-f]*\b/g, '#')
    .slice(0, 100);
}

/** The same error in several sessions, cured each time by a change to the same file. */
export const knownError: Rule = {
  name: 'error',

  observe: (view) =>
    view.failures.flatMap(({ index, causes, culprit }) => {
      const cause = causes.find(({ kind }) => kind === 'error' || kind === 'missing-module');
      if (!cause || !culprit || culprit.isViewer || !isSafeCommand(culprit.command)) return [];
      const later = stepsAfter(view, index, 12);
      const retry = later.findIndex(
        ([step, at]) => passed(step) && view.runs[at]?.some(({ command }) => command === culprit.command),
      );
      const changed = editedFiles(later.slice(0, Math.max(retry, 0)).map(([step]) => step));
      const fix = changed.length === 1 ? changed[0] : undefined;
      if (!fix || !isPlainName(fix)) return [];
      return {
        key: `error:${errorSignature(cause.subject)} ${fix}`,
        step: index,
        wasted: 1,
        weak: true,
        command: culprit.command,
        cause,
        fix,
      };
    }),

  conclude(seen) {
    const { cause, fix = '' } = seen.at(-1) ?? {};
    const error = quote([cause?.detail, cause?.subject].filter(Boolean).join(' '));
    if (!cause || !error || sessionsIn(seen) < 2) return undefined;
    const text = `When ${code(mostCommon(seen.map(({ command }) => command)) ?? '')} fails with ${error}, look at ${code(fix)}: a change there fixed it each time.`;
    return { kind: 'failure', text, trigger: { cause: { kind: cause.kind, subject: cause.subject } }, reliesOn: [fix] };
  },
};
