import { lstatSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { launcherPath } from '../agents/launcher';
import type { CliPlace } from '../protocol/views';
import type { Project } from '../storage/project';
import { pointLauncherHere } from './connect';
import { launcherPlaceOf } from './connect-plan';

/** Where `nightshift` would be put: a folder that is the user's own, and on the PATH by convention. */
export function cliPlace(project: Project): CliPlace {
  const { home, env } = project;
  const path =
    process.platform === 'win32'
      ? join(env.LOCALAPPDATA ?? join(home, 'AppData', 'Local'), 'Microsoft', 'WindowsApps', 'nightshift.cmd')
      : join(home, '.local', 'bin', 'nightshift');
  const exists = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  return {
    path,
    exists,
    launcher: launcherPath(launcherPlaceOf(project)),
    isOnPath: (env.PATH ?? '').split(delimiter).includes(dirname(path)),
  };
}

/** A program of that name that is already there is left alone. */
export function installCli(project: Project): void {
  const { path, launcher, exists } = cliPlace(project);
  pointLauncherHere(project);
  if (exists) return;
  mkdirSync(dirname(path), { recursive: true });
  if (process.platform === 'win32') writeFileSync(path, `@"${launcher}" %*\r\n`);
  else symlinkSync(launcher, path);
}

/** After an update, the extension lives in another folder. */
export function renewLauncher(project: Project): void {
  if (lstatSync(launcherPath(launcherPlaceOf(project)), { throwIfNoEntry: false })) pointLauncherHere(project);
}
