import { spawnSync } from 'node:child_process';
import { UserError } from '../core/errors';

/** The user's hooks and signing are for their own commits, not for a run's checkpoints. */
const QUIET = [
  '-c',
  'core.hooksPath=/dev/null',
  '-c',
  'commit.gpgsign=false',
  '-c',
  'user.name=NightShift',
  '-c',
  'user.email=nightshift@localhost',
];

function git(cwd: string, ...args: string[]): string {
  const { status, stdout, stderr, error } = spawnSync('git', [...QUIET, ...args], { cwd, encoding: 'utf8', maxBuffer: 256e6 });
  if (status !== 0) throw new UserError(`git ${args[0]} failed: ${error?.message ?? stderr.trim()}`);
  return stdout;
}

export function headOf(checkout: string): string {
  try {
    return git(checkout, 'rev-parse', '--verify', 'HEAD').trim();
  } catch {
    throw new UserError('A team run needs a git repository with at least one commit: it works on a branch of its own.');
  }
}

export function diffOf(checkout: string, base: string, branch: string): string {
  return git(checkout, 'diff', '--no-ext-diff', '--no-color', base, branch, '--');
}

/** A run's own checkout, on its own branch. The user's working tree is never touched. */
export class Worktree {
  readonly base: string;
  /** Untracked files that were there before any agent ran, such as what the checks leave behind. */
  private litter = new Set<string>();

  constructor(
    private readonly repository: string,
    readonly path: string,
    readonly branch: string,
  ) {
    this.base = headOf(repository);
    git(repository, 'worktree', 'add', '--quiet', '-b', branch, path, this.base);
  }

  get head(): string {
    return headOf(this.path);
  }

  /** Call after running checks, so that nothing that they wrote passes for an agent's work. */
  setAsideLeftovers(): void {
    git(this.path, 'reset', '--quiet', '--hard');
    this.litter = new Set(this.untracked());
  }

  /** Commits whatever the agents changed. */
  checkpoint(message: string): void {
    const fresh = this.untracked().filter((file) => !this.litter.has(file));
    git(this.path, 'add', '--update');
    for (let at = 0; at < fresh.length; at += 200)
      git(this.path, '--literal-pathspecs', 'add', '--', ...fresh.slice(at, at + 200));
    if (git(this.path, 'diff', '--cached', '--name-only')) git(this.path, 'commit', '--quiet', '-m', message);
  }

  changedSince(commit: string): string[] {
    return git(this.path, 'diff', '--name-only', '-z', commit, 'HEAD').split('\0').filter(Boolean);
  }

  /** Goes back to the files of `commit` in a new commit, so that the abandoned work stays in the branch's history. */
  restore(commit: string, message: string): void {
    git(this.path, 'read-tree', '--reset', '-u', commit);
    this.checkpoint(message);
  }

  /** Removes the checkout. The branch stays, unless nothing was ever committed to it. */
  close(): { hasBranch: boolean } {
    const hasBranch = this.head !== this.base;
    git(this.repository, 'worktree', 'remove', '--force', this.path);
    if (!hasBranch) git(this.repository, 'branch', '-D', this.branch);
    return { hasBranch };
  }

  private untracked(): string[] {
    return git(this.path, 'ls-files', '--others', '--exclude-standard', '-z').split('\0').filter(Boolean);
  }
}
