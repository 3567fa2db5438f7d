import { UserError } from '../../core/errors';
import { namesAPath } from '../../core/federation/contribution';
import type { Decision, Entry } from '../../core/knowledge/entry';
import { readEntries } from '../../storage/entries';
import { updateEntries, updateLessons } from '../../storage/entry-writes';
import { GLOBAL_PATTERNS, patternKey, readGlobalPatterns } from '../../storage/global-patterns';
import { withLock } from '../../storage/lock';
import type { Project } from '../../storage/project';
import { writeRecord } from '../../storage/write';
import { afterChange } from '../after-change';
import { addEntry, findEntry, localLesson, newEntry, withDecision } from '../knowledge/entries';
import { visibleLessons } from '../knowledge/visible';

/** Copies a lesson to the global tier, without its evidence. `id` may also name a global pattern that was demoted. */
export async function promote(project: Project, id: string): Promise<void> {
  if (await setPatternDemoted(project, id, false)) return;
  if (!localLesson(project, id) && inGlobalTier(project, id)) return decideOnGlobal(project, id, 'restore');
  const { text, kind, mined } = findEntry(project, id);
  const wording = [text, mined?.general].find((candidate) => candidate && !namesAPath(candidate));
  if (!wording)
    throw new UserError('This lesson names a path, and paths never leave their project. Edit it to be general, then promote it.');
  const entry: Entry = { ...newEntry(wording, kind, 'user'), reason: 'Promoted by you.' };
  await updateLessons(project.global, (lessons) => [...lessons.filter((lesson) => lesson.id !== entry.id), entry]);
}

/** Takes a lesson or pattern out of the global set. A lesson in the user's own words moves to this project. */
export async function demote(project: Project, id: string): Promise<void> {
  if (await setPatternDemoted(project, id, true)) return;
  const entry = inGlobalTier(project, id);
  if (!entry) throw new UserError(`${id} is not in the global tier. \`nightshift global\` lists what is.`);
  if (entry.origin === 'federated') return decideOnGlobal(project, id, 'dismiss');
  const isOwnToo = visibleLessons(project).some(({ tier, text }) => tier === 'local' && text === entry.text);
  if (!isOwnToo) await addEntry(project, entry.text, entry.kind);
  await updateEntries(project.global, (entries) => entries.filter((other) => other.id !== id));
}

/** Not through `findEntry`: in a project that knows a lesson first hand, the global one is hidden. */
function inGlobalTier(project: Project, id: string): Entry | undefined {
  return readEntries(project.global).find((entry) => entry.id === id);
}

async function decideOnGlobal(project: Project, id: string, decision: Decision): Promise<void> {
  await updateEntries(project.global, (entries) =>
    entries.map((entry) => (entry.id === id ? withDecision(entry, decision) : entry)),
  );
  await afterChange(project, { tidy: false });
}

function setPatternDemoted(project: Project, key: string, isDemoted: boolean): Promise<boolean> {
  return withLock(project.global, 'federation', () => {
    const { patterns, demoted } = readGlobalPatterns(project);
    if (!patterns.some((pattern) => patternKey(pattern) === key)) return false;
    writeRecord(project.global, GLOBAL_PATTERNS, {
      patterns,
      demoted: [...demoted.filter((other) => other !== key), ...(isDemoted ? [key] : [])],
    });
    return true;
  });
}
