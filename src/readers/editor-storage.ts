import { basename, dirname, join, posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { unique } from '../core/collections';
import { isAbsolute, portablePath } from '../core/text/paths';
import { childrenOf, sideJson, sideText } from './content';
import type { Machine } from './reader';

const PRODUCTS = ['Code', 'Code - Insiders', 'Code - OSS', 'VSCodium', 'Cursor', 'Windsurf'];
const SERVERS = ['.vscode-server', '.vscode-server-insiders', '.vscodium-server', '.cursor-server'];

/** The `User` folder of a desktop editor. */
export function userFolderOf(product: string, { home, platform, env }: Machine): string {
  const usual =
    platform === 'win32'
      ? env.APPDATA || join(home, 'AppData', 'Roaming')
      : platform === 'darwin'
        ? join(home, 'Library', 'Application Support')
        : env.XDG_CONFIG_HOME || join(home, '.config');
  return join(env.VSCODE_APPDATA || usual, product, 'User');
}

/** The `User` folders of VS Code, its forks and their remote servers. */
export function editorUserFolders(machine: Machine): string[] {
  const { home, env, editorUserFolder } = machine;
  return unique([
    ...(editorUserFolder ? [editorUserFolder] : []),
    ...(env.VSCODE_PORTABLE ? [join(env.VSCODE_PORTABLE, 'user-data', 'User')] : []),
    ...PRODUCTS.map((product) => userFolderOf(product, machine)),
    ...SERVERS.map((server) => join(home, server, 'data', 'User')),
  ]);
}

/** The folders that were open in the window which owns a `workspaceStorage/<id>` folder. */
export function foldersOfWindow(storage: string): string[] {
  const { folder, workspace } = sideJson<{ folder?: string; workspace?: string }>(join(storage, 'workspace.json')) ?? {};
  if (typeof folder === 'string') return [portablePath(folder)];
  if (typeof workspace !== 'string') return [];
  const file = portablePath(workspace);
  const { folders } = (parse(sideText(file) ?? '') ?? {}) as { folders?: { path?: string; uri?: string }[] };
  return (Array.isArray(folders) ? folders : [])
    .map(({ path, uri }) => portablePath(path ?? uri ?? ''))
    .map((path) => (isAbsolute(path) ? path : posix.join(posix.dirname(file), path)));
}

/** The `workspaceStorage/<id>` folders of the windows that had the project open. */
export function windowsOf(userFolder: string, owns: (folder: string) => boolean): string[] {
  return childrenOf(join(userFolder, 'workspaceStorage')).filter((storage) => foldersOfWindow(storage).some(owns));
}

/** The nearest folder above `path` whose parent has the given name. */
export function ancestorIn(parentName: string, path: string): string | undefined {
  const parent = dirname(path);
  if (parent === path) return undefined;
  return basename(parent) === parentName ? path : ancestorIn(parentName, parent);
}

/** A window with several folders does not say which one a chat was about; the one that it mentions most stands in. */
export function mostMentioned(folders: string[], text: () => string): string | undefined {
  if (folders.length < 2) return folders[0];
  const haystack = text().replace(/\\+/g, '/').toLowerCase();
  const mentions = (folder: string): number => haystack.split(`${folder.toLowerCase()}/`).length;
  return folders.reduce((best, folder) => (mentions(folder) > mentions(best) ? folder : best));
}
