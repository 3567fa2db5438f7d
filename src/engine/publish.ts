import { relative, resolve } from 'node:path';
import { aboutFile, readUserFile, toBytes, writeUserFile } from '../agents/user-file';
import { withSection } from '../core/briefing/marked-section';
import type { Priors } from '../core/briefing/priors';
import { portablePath } from '../core/text/paths';
import { PUBLISHED, type Publication } from '../storage/deliveries';
import type { Project } from '../storage/project';
import { FORMAT_VERSION } from '../storage/record-folder';
import { storeState } from '../storage/trust';

/** Notes which lessons an instruction file holds from now on, so that later sessions count as told. */
export function notePublication(project: Project, path: string, lessonIds: string[]): void {
  if (storeState(project) !== 'approved') return;
  const file = portablePath(relative(project.checkout, path));
  const last = project.store.lines<Publication>(PUBLISHED).findLast((publication) => publication.file === file);
  if ((last?.lessonIds ?? []).toSorted().join() === lessonIds.toSorted().join()) return;
  project.store.append(PUBLISHED, { version: FORMAT_VERSION, at: new Date().toISOString(), file, lessonIds });
}

/** Updates the marked section of a file, and leaves every other byte alone. */
export function writePriors(project: Project, file: string, { text, lessonIds }: Priors): void {
  const path = resolve(file);
  aboutFile(path, () => {
    const before = readUserFile(path) ?? '';
    const after = withSection(before, toBytes(text || '## Session Priors\n\nNothing has been learned yet.'));
    if (after !== before) writeUserFile(path, after);
  });
  notePublication(project, path, lessonIds);
}
