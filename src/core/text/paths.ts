import { posix } from 'node:path';
import { memoised } from '../collections';

/** One spelling for a path from any system: forward slashes, a lower-case drive letter, no URI scheme. */
export const portablePath = memoised(5000, (path): string => {
  let plain = path.replaceAll('\\', '/');
  const uri = /^(?:file|vscode-remote):\/\/[^/]*(\/.*)/.exec(plain);
  if (uri?.[1])
    plain = uri[1].replace(/(?:%[0-9a-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString());
  return plain.replace(/^(?:\/\/\?)?\/?([a-z]):/i, (_, drive: string) => `${drive.toLowerCase()}:`).replace(/(?<=.)\/$/, '');
});

export function isAbsolute(path: string): boolean {
  return /^(?:[/~]|[a-z]:)/i.test(path);
}

/** `path` as seen from `root` ('.' for the root itself), or undefined when it lies outside. Both are portable paths. */
export function within(root: string, path: string): string | undefined {
  const head = path.slice(0, root.length);
  const isWindows = root[1] === ':';
  if (isWindows ? head.toLowerCase() !== root.toLowerCase() : head !== root) return undefined;
  if (path.length === root.length) return '.';
  return path[root.length] === '/' ? path.slice(root.length + 1) : undefined;
}

/** Resolves a path that an agent typed in `folder` (relative to the root). Paths outside the root stay absolute. */
export function projectPath(path: string, root: string | undefined, folder = '.'): string {
  const portable = portablePath(path);
  if (!isAbsolute(portable)) return posix.join(folder, portable);
  return (root && within(root, portable)) ?? portable;
}

export function isInProject(path: string): boolean {
  return !isAbsolute(path) && !path.startsWith('..');
}

export function isUnder(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
