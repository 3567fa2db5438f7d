import { sessionsIn, stepsAfter, type Rule } from '../rule';

const ADVICE: Record<string, string> = {
  tabs: 'Files here are indented with tabs, and edits keep missing on whitespace alone. Copy the exact tab depth from the file, or anchor the edit on one line without its indentation.',
  spaces:
    'Edits here keep missing on whitespace alone. Copy the exact indentation and line breaks from the file, or anchor the edit on one short line.',
  crlf: 'Files here have CRLF line ends, so edits that span several lines miss on whitespace alone. Anchor the edit on a single line.',
};

/** Edits whose anchor differed from the file, as the agent had read it, only in whitespace. */
export const editMiss: Rule = {
  name: 'edit',

  observe: (view) =>
    view.failures.flatMap(({ index, causes: [cause] }) => {
      if (cause?.kind !== 'edit-miss' || !Object.hasOwn(ADVICE, cause.subject)) return [];
      // The miss costs itself and the looking around before the next attempt.
      const lookups = stepsAfter(view, index, 5, (step) => step.tool === 'Edit' || step.tool === 'Write');
      const wasted = 1 + lookups.filter(([step]) => step.tool !== 'Todo' && !step.isError).length;
      return { key: `edit:${cause.subject}`, step: index, wasted, scope: 'Edit', cause };
    }),

  conclude(seen) {
    const text = ADVICE[seen[0]?.cause?.subject ?? ''];
    return text && sessionsIn(seen) >= 2 ? { kind: 'failure', text, trigger: { cause: { kind: 'edit-miss' } } } : undefined;
  },
};
