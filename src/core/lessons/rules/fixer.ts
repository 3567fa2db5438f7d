import { mostCommon } from '../../collections';
import { gitSubcommand } from '../../shell/classify';
import { code } from '../../text/format';
import {
  inFolder,
  mayHaveEdited,
  sessionsIn,
  stepsAfter,
  type Failure,
  type Rule,
  type SessionView,
  type Sighting,
} from '../rule';
import type { Run } from '../runs';
import { isSafeCommand, quote } from '../safety';

const FORMAT_KEY = 'fixer:format';

/** Fail, another command, pass, with no edit between: that command is the fix. */
export const fixer: Rule = {
  name: 'fixer',
  observe: (view) => view.failures.flatMap((failure) => sight(failure, view) ?? []),

  conclude(seen, history) {
    const fix = mostCommon(seen.map((sighting) => sighting.fix));
    const fixed = seen.filter((sighting) => sighting.fix === fix);
    if (!fix || sessionsIn(fixed) < 2) return undefined;
    const check = code(mostCommon(fixed.map(({ command }) => command)) ?? '');
    const latest = history.flatMap(({ notes }) => notes.commands).findLast((note) => inFolder(note.folder, note.command) === fix);
    const standing = latest?.isGone ? { status: 'retired' as const, reason: `${code(fix)} no longer exists.` } : {};
    if (seen[0]?.key === FORMAT_KEY) {
      const text = `${check} keeps failing on formatting that a tool can fix. Run ${code(fix)} after editing, before you lint or commit.`;
      return { kind: 'failure', text, trigger: { cause: { kind: 'format' } }, ...standing };
    }
    const cause = fixed.findLast((sighting) => sighting.cause)?.cause;
    const error = quote([cause?.detail, cause?.subject].filter(Boolean).join(' '));
    const text = `Run ${code(fix)} before ${check}. Without it that command has failed${error ? ` with ${error}` : ''}, and nothing else had to change.`;
    return { kind: 'skill', text, trigger: { cause: cause && { kind: cause.kind, subject: cause.subject } }, ...standing };
  },
};

function sight({ index, causes, culprit }: Failure, view: SessionView): Sighting | undefined {
  if (!culprit || culprit.isViewer || culprit.kind === 'format' || causes.some(({ kind }) => kind === 'unknown-word'))
    return undefined;
  const later = stepsAfter(view, index, 8, mayHaveEdited)
    .flatMap(([, at]) => view.runs[at] ?? [])
    .filter((run) => !run.isViewer);
  const retry = later.findIndex(
    (run) => run.command === culprit.command && run.folder === culprit.folder && run.verdict === 'passed',
  );
  const between = later
    .slice(0, retry < 0 ? undefined : retry)
    .filter((run) => run.command !== culprit.command && run.verdict === 'passed');
  const base = {
    step: index,
    wasted: 1,
    scope: culprit.kind,
    command: isSafeCommand(culprit.command) ? culprit.command : culprit.words.slice(0, 2).join(' '),
  };

  // A linter's fixing mode also checks, so agents seldom run the plain one again.
  const formatter = between.find((run) => run.kind === 'format' && isSafeCommand(run.command));
  if (causes.some(({ kind }) => kind === 'format') || (formatter && culprit.kind === 'lint' && retry >= 0)) {
    return { ...base, key: FORMAT_KEY, fix: formatter && inFolder(formatter.folder, formatter.command) };
  }
  const changes = between.filter(couldFix);
  const cure = changes.at(-1);
  if (retry < 0 || !cure || !changes.every((run) => isSafeCommand(run.command))) return undefined;
  const fix = inFolder(cure.folder, cure.command);
  return { ...base, key: `fixer:${fix}`, fix, cause: causes[0] };
}

/** Another check changes nothing, and staging files is part of committing. */
function couldFix({ kind, invocation }: Run): boolean {
  return (
    (kind === undefined || kind === 'build' || kind === 'format') && !/^(?:add|commit)$/.test(gitSubcommand(invocation) ?? '')
  );
}
