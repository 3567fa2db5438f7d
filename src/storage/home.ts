import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** The user's home folder, and that of the global tier. */
export function homesOf(env: Record<string, string | undefined>): { home: string; globalRoot: string } {
  const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
  return { home, globalRoot: resolve(env.NIGHTSHIFT_HOME || join(home, '.nightshift')) };
}
