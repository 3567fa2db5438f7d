import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readIfThere, RecordFolder } from './record-folder';

export interface Repository {
  /** The main checkout, or the folder itself where there is no git. */
  root: string;
  /** The checkout that holds the folder asked about. */
  checkout: string;
  /** Git's common directory. */
  gitFolder?: string;
}

/** Reads git's own files, which is far quicker than starting git. */
export function findRepository(folder: string): Repository {
  const start = existsSync(folder) ? realpathSync.native(folder) : resolve(folder);
  for (let checkout = start; ; checkout = dirname(checkout)) {
    const marker = join(checkout, '.git');
    const stats = statSync(marker, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return { root: checkout, checkout, gitFolder: marker };
    if (stats)
      return linkedRepository(
        checkout,
        resolve(checkout, /^gitdir: (.*)/.exec(readIfThere(marker) ?? '')?.[1]?.trim() ?? '.git'),
      );
    if (checkout === dirname(checkout)) return { root: start, checkout: start };
  }
}

/** A worktree points back to the common directory; a submodule does not, and is its own project. */
function linkedRepository(checkout: string, ownGitFolder: string): Repository {
  const common = readIfThere(join(ownGitFolder, 'commondir'))?.trim();
  if (!common) return { root: checkout, checkout, gitFolder: ownGitFolder };
  const gitFolder = realpathSync.native(resolve(ownGitFolder, common));
  return { root: basename(gitFolder) === '.git' ? dirname(gitFolder) : gitFolder, checkout, gitFolder };
}

/** The main checkout, then every worktree that git knows of, present or not. */
export function checkoutsOf({ root, gitFolder }: Repository): string[] {
  if (!gitFolder) return [root];
  const git = new RecordFolder(gitFolder);
  const markers = git.list('worktrees').flatMap((name) => {
    const marker = git.text(`worktrees/${name}/gitdir`)?.trim();
    return marker ? resolve(git.path(`worktrees/${name}`), marker) : [];
  });
  return [root, ...markers.map((marker) => dirname(marker))];
}

/** The tracked files that match, each with the hash of its content. Empty where git cannot tell. */
export function listTracked(folder: string, pathspecs: string[]): string {
  // Loaded here, because hooks seldom need it and every module adds to their start-up.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  return (
    spawnSync('git', ['-c', 'core.fsmonitor=false', 'ls-files', '--stage', '--', ...pathspecs], {
      cwd: folder,
      encoding: 'utf8',
      maxBuffer: 64e6,
    }).stdout ?? ''
  );
}
