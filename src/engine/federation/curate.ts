import { UserError } from '../../core/errors';
import { namesAPath } from '../../core/federation/contribution';
import type { Entry } from '../../core/knowledge/entry';
import { updateEntries, updateLessons } from '../../storage/entry-writes';
import { GLOBAL_PATTERNS, patternKey, readGlobalPatterns } from '../../storage/global-patterns';
import { withLock } from '../../storage/lock';
import type { Project } from '../../storage/project';
import { writeRecord } from '../../storage/write';
import { addEntry, decide, findEntry, newEntry } from '../knowledge/entries';

/** Copies a lesson to the global tier, without its evidence. `id` may also name a global pattern that was demoted. */
export async function promote(project: Project, id: string): Promise<void> {
  if (await setPatternDemoted(project, id, false)) return;
  const { text, kind, tier, mined } = findEntry(project, id);
  if (tier === 'global') return decide(project, id, 'restore');
  const wording = [text, mined?.general].find((candidate) => candidate && !namesAPath(candidate));
  if (!wording)
    throw new UserError('This lesson names a path, and paths never leave their project. Edit it to be general, then promote it.');
  const entry: Entry = { ...newEntry(wording, kind, 'user'), reason: 'Promoted by you.' };
  await updateLessons(project.global, (lessons) => [...lessons.filter((lesson) => lesson.id !== entry.id), entry]);
}

/** Takes a lesson or pattern out of the global set. A lesson in the user's own words moves to this project. */
export async function demote(project: Project, id: string): Promise<void> {
  if (await setPatternDemoted(project, id, true)) return;
  const { text, kind, tier, origin } = findEntry(project, id);
  if (tier !== 'global') throw new UserError(`${id} is not in the global tier.`);
  if (origin === 'federated') return decide(project, id, 'dismiss');
  await addEntry(project, text, kind);
  await updateEntries(project.global, (entries) => entries.filter((entry) => entry.id !== id));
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
