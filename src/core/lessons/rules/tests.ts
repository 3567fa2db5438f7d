import { posix } from 'node:path';
import { unique } from '../../collections';
import { code } from '../../text/format';
import { isInProject, isUnder } from '../../text/paths';
import { editedFiles } from '../../trajectory/steps';
import { lastOrder, mayHaveEdited, sessionsIn, stepsAfter, type Failure, type Rule, type SessionView } from '../rule';
import { isPlainName } from '../safety';

const FOLDER_DEPTH = 2;
const QUIET_SESSIONS_TO_RETIRE = 40;

/** Tests that fail in a folder which the sessions never changed. */
export const foreignTests: Rule = {
  name: 'tests',

  observe(view) {
    const edited = editedFiles(view.steps);
    let chargedUntil = -1;
    return view.failures.flatMap((failure) => {
      const { index, causes } = failure;
      const cause = causes.find(
        ({ kind, file = '' }) =>
          (kind === 'test' || kind === 'missing-module') && isInProject(file) && file.includes('/') && isPlainName(file),
      );
      const folder = posix
        .dirname(cause?.file ?? '')
        .split('/')
        .slice(0, FOLDER_DEPTH)
        .join('/');
      if (!cause || edited.some((file) => isUnder(folder, file)) || wasCuredByEdits(failure, view)) return [];
      const detour = stepsAfter(view, index, 6, (step) => mayHaveEdited(step) || step.tool === 'Todo').length;
      const end = Math.min(index + detour, (view.messages.find(({ step }) => step > index)?.step ?? Infinity) - 1);
      const wasted = Math.max(0, end - Math.max(index - 1, chargedUntil));
      chargedUntil = end;
      const beforeAnyEdit = !view.steps.slice(0, index).some(mayHaveEdited);
      return { key: `tests:${folder}`, step: index, wasted, scope: 'test', cause, flag: beforeAnyEdit };
    });
  },

  conclude(seen, history) {
    const files = unique(seen.map(({ cause }) => cause?.file ?? ''));
    const folder = commonFolder(files);
    const isWorkedOn = history.some(({ notes }) => notes.edited.some((file) => isUnder(folder, file)));
    // Where people work, a red test is usually the change's doing, unless it was red before the first edit.
    if (sessionsIn(isWorkedOn ? seen.filter(({ flag }) => flag) : seen) < 2) return undefined;
    const quiet = history
      .slice(lastOrder(seen) + 1)
      .filter(({ notes }) => notes.commands.some(({ kind, passes }) => kind === 'test' && passes > 0));
    const isCured = quiet.length >= (isWorkedOn ? 3 : QUIET_SESSIONS_TO_RETIRE);
    const where = files.length === 1 ? `in ${code(files[0] ?? '')}` : `under ${code(`${folder}/`)}`;
    return {
      kind: 'failure',
      text: `Tests ${where} fail in sessions that never touched them, and turn the whole run red. They are not your failures: do not debug them, and tell the user if they block you.`,
      status: isCured ? 'retired' : 'active',
      reason: isCured ? 'The tests have passed in later sessions.' : undefined,
      trigger: { cause: { kind: 'test', subject: folder } },
    };
  },
};

function wasCuredByEdits({ index }: Failure, view: SessionView): boolean {
  let edited = false;
  for (const [step, at] of stepsAfter(view, index, 40)) {
    edited ||= mayHaveEdited(step);
    const actions = view.runs[at]?.filter((run) => !run.isViewer) ?? [];
    if (actions.some(({ kind, verdict }) => kind === 'test' && verdict === 'passed') && edited) return true;
    if (actions.some(({ kind, words }) => !kind && words[0] !== 'git')) return false;
  }
  return false;
}

function commonFolder(files: string[]): string {
  let folder = posix.dirname(files[0] ?? '');
  while (folder !== '.' && !files.every((file) => isUnder(folder, file))) folder = posix.dirname(folder);
  return folder;
}

/** A test that failed and then passed, with nothing changed in between. */
export const flakyTest: Rule = {
  name: 'flaky',

  observe: (view) =>
    view.failures.flatMap(({ index, causes, culprit }) => {
      const next = stepsAfter(view, index, 6, mayHaveEdited)
        .flatMap(([, at]) => view.runs[at] ?? [])
        .find((run) => !run.isViewer);
      if (!culprit || next?.verdict !== 'passed' || next.command !== culprit.command || next.folder !== culprit.folder) return [];
      // The user may have changed something while the agent waited.
      if (view.messages.some(({ step }) => step > index && step <= next.step)) return [];
      const tests = causes.filter(({ kind, subject, file }) => kind === 'test' && isPlainName(nameOf(subject, file)));
      return tests.map((cause) => ({
        key: `flaky:${nameOf(cause.subject, cause.file)}`,
        step: index,
        wasted: 1 / tests.length,
        cause,
      }));
    }),

  conclude(seen) {
    const { subject = '', file } = seen[0]?.cause ?? {};
    return {
      kind: 'fact',
      text: `The test ${code(nameOf(subject, file))} is flaky: it has failed and then passed with no change in between. Run it again before you debug it.`,
      status: sessionsIn(seen) < 2 ? 'candidate' : 'active',
      trigger: { cause: { kind: 'test', subject: nameOf(subject, file) } },
      reliesOn: file ? [file] : undefined,
    };
  },
};

function nameOf(test: string, file = ''): string {
  return isPlainName(test) ? test : file;
}
