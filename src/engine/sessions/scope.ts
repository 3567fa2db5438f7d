import { existsSync } from 'node:fs';
import { getOrAdd } from '../../core/collections';
import { portablePath, within } from '../../core/text/paths';
import type { Scope } from '../../readers/reader';
import type { Project } from '../../storage/project';
import { checkoutsOf, findRepository } from '../../storage/repository';

export interface ProjectScope extends Scope {
  rootOf(folder: string): string;
}

// Claude Code removes its worktrees when it is done, after which git no longer lists them.
const AGENT_WORKTREE = /^.*\/\.(?:claude\/)?worktrees\/[^/]+/;

/** Which folders are this project's, for the readers. */
export function scopeOf(project: Project): ProjectScope {
  const { home, env, editorUserFolder, root, gitFolder } = project;
  const checkouts = checkoutsOf(project);
  const deepestFirst = checkouts.map(portablePath).sort((a, b) => b.length - a.length);
  const checkoutOf = (folder: string): string | undefined =>
    deepestFirst.find((checkout) => within(checkout, folder) !== undefined);
  const verdicts = new Map<string, boolean>();
  const owns = (folder: string): boolean => {
    if (existsSync(folder)) return within(portablePath(root), portablePath(findRepository(folder).root)) === '.';
    return gitFolder !== undefined && checkoutOf(portablePath(folder)) !== undefined;
  };
  return {
    machine: { home, env, editorUserFolder, platform: process.platform },
    checkouts,
    owns: (folder) => getOrAdd(verdicts, folder, () => owns(folder)),
    rootOf: (folder) => AGENT_WORKTREE.exec(folder)?.[0] ?? (gitFolder && checkoutOf(folder)) ?? folder,
  };
}
