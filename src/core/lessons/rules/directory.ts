import { mostCommon } from '../../collections';
import { code } from '../../text/format';
import { isInProject } from '../../text/paths';
import { inFolder, lastOrder, mayHaveEdited, sessionsIn, stepsAfter, type Rule } from '../rule';
import { isPlainName, isSafeCommand } from '../safety';

const DRIFT_KEY = 'directory:drift';
const DRIFT = 'The shell keeps its directory between calls';
const RETURN = 'Go back to the project root afterwards, or use absolute paths.';

/** Commands that failed only because of where the shell was. */
export const wrongDirectory: Rule = {
  name: 'directory',

  observe: (view) =>
    view.failures.flatMap(({ index, step, causes, culprit }) => {
      const lost = causes.find(({ kind }) => kind === 'missing-path' || kind === 'missing-script');
      const later = stepsAfter(view, index, 6, mayHaveEdited).flatMap(([, at]) => view.runs[at] ?? []);
      const elsewhere = later.find(
        (run) => run.verdict === 'passed' && run.command === culprit?.command && run.folder !== culprit.folder,
      );
      const base = { step: index, wasted: 1, scope: 'Bash', cause: lost ?? causes[0] };
      if (step.cwd && isInProject(step.cwd) && isPlainName(step.cwd) && (lost || elsewhere?.folder === '.'))
        return { ...base, key: DRIFT_KEY, folder: step.cwd };
      if (!culprit || culprit.isViewer || culprit.folder !== '.' || !elsewhere || !isInProject(elsewhere.folder)) return [];
      if (!isSafeCommand(inFolder(elsewhere.folder, culprit.command))) return [];
      return {
        ...base,
        key: `directory:${culprit.command}`,
        command: culprit.command,
        words: culprit.words,
        folder: elsewhere.folder,
      };
    }),

  conclude(seen, history) {
    if (sessionsIn(seen) < 2) return undefined;
    const folder = mostCommon(seen.map((sighting) => sighting.folder)) ?? '.';
    const { key, command = '', words } = seen[0] ?? {};
    if (key === DRIFT_KEY) {
      const text = `${DRIFT}: after a \`cd\` into ${code(folder)}, commands meant for the project root failed. ${RETURN}`;
      return { kind: 'failure', text, general: `${DRIFT}, so a \`cd\` breaks later commands. ${RETURN}` };
    }
    const worksNow = history
      .slice(lastOrder(seen) + 1)
      .some(({ notes }) => notes.commands.some((note) => note.command === command && note.folder === '.' && note.passes > 0));
    return {
      kind: 'failure',
      text: `${code(command)} fails from the project root. Run it as ${code(inFolder(folder, command))}.`,
      status: worksNow ? 'retired' : 'active',
      reason: worksNow ? 'It has since worked from the root.' : undefined,
      trigger: { command: words, folder: '.' },
      replacement: inFolder(folder, command),
      reliesOn: [folder],
    };
  },
};
