import { statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

type Variables = Record<string, string | undefined>;

/** A program's full path, if it is on the PATH. Relative entries are passed over: they would point into the project. */
export function findProgram(name: string, env: Variables): string | undefined {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

export function isInstalled(agent: string, home: string, env: Variables): boolean {
  return findProgram(agent, env) !== undefined || statSync(join(home, `.${agent}`), { throwIfNoEntry: false }) !== undefined;
}
