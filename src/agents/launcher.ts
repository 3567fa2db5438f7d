import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { readUserFile, toBytes, writeUserFile } from './user-file';

export interface LauncherPlace {
  /** The global tier, whose `bin` folder holds the launcher. */
  globalRoot: string;
  home: string;
  platform: NodeJS.Platform;
}

function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

export function launcherPath({ globalRoot, platform }: LauncherPlace): string {
  return join(globalRoot, 'bin', platform === 'win32' ? 'nightshift.cmd' : 'nightshift');
}

/** The launcher as a word of a POSIX shell line. `$HOME` keeps the user's name out of files that a team may share. */
export function launcherWord({ globalRoot, home }: LauncherPlace): string {
  return globalRoot === join(home, '.nightshift')
    ? '"$HOME/.nightshift/bin/nightshift"'
    : shellQuoted(join(globalRoot, 'bin', 'nightshift'));
}

/**
 * Agents call the launcher, whose path never changes; each start of the editor points it at the current install.
 * It runs on the editor's own Node, or on a system one if that has moved. With NightShift gone, a hook does nothing.
 */
export function installLauncher(place: LauncherPlace, script: string, node = process.execPath): void {
  const shell = `#!/bin/sh
script=${shellQuoted(script)}
node=${shellQuoted(node)}
[ -x "$node" ] || node=$(command -v node)
if [ -f "$script" ] && [ -n "$node" ]; then
  NIGHTSHIFT_HOME=\${NIGHTSHIFT_HOME:-${shellQuoted(place.globalRoot)}} ELECTRON_RUN_AS_NODE=1 exec "$node" "$script" "$@"
fi
case "$1" in hook | statusline) exit 0 ;; esac
echo "NightShift is not installed any more." >&2
exit 1
`;
  const literal = (path: string): string => path.replaceAll('%', '%%');
  const batch = `@echo off
setlocal
chcp 65001 >nul
set "node=${literal(node)}"
if not exist "%node%" set "node=node"
if not exist "${literal(script)}" exit /b 0
if not defined NIGHTSHIFT_HOME set "NIGHTSHIFT_HOME=${literal(place.globalRoot)}"
set ELECTRON_RUN_AS_NODE=1
"%node%" "${literal(script)}" %*
`.replaceAll('\n', '\r\n');
  const scripts = { nightshift: shell, ...(place.platform === 'win32' && { 'nightshift.cmd': batch }) };
  for (const [name, text] of Object.entries(scripts)) {
    const path = join(place.globalRoot, 'bin', name);
    if (readUserFile(path) !== toBytes(text)) writeUserFile(path, toBytes(text));
    chmodSync(path, 0o755);
  }
}
