import { posix } from 'node:path';
import { portablePath } from '../../core/text/paths';

// Claude Code cuts longer names and adds a hash.
const SLUG_LIMIT = 200;

/** How Claude Code names a launch folder. It cannot be decoded, so it only finds candidates. */
export function slugOf(folder: string): string {
  return folder
    .normalize('NFC')
    .replace(/[^A-Za-z0-9]/g, '-')
    .slice(0, SLUG_LIMIT);
}

/** A session can begin with its shell in a subfolder. The folder that the log is filed under is the one it was launched in. */
export function launchFolderOf(cwd: string, logPath: string): string {
  for (let folder = portablePath(cwd); folder !== posix.dirname(folder); folder = posix.dirname(folder)) {
    if (logPath.toLowerCase().includes(`/${slugOf(folder).toLowerCase()}/`)) return folder;
  }
  return cwd;
}
