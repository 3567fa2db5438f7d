import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import stubbornFs from 'stubborn-fs';
import { hasCode } from '../core/errors';

const LEFTOVER = /\.nightshift-(\d+)$/;
// Windows refuses a rename while another process has the file open.
const rename = stubbornFs.retry.renameSync({ timeout: 2000 });

/**
 * Replaces a file in one step. The usual atomic-write libraries ignore a short write, so on a nearly full disk
 * they would put half a file in place.
 */
export function replaceFile(
  path: string,
  data: string | Buffer,
  { flush = false, mode }: { flush?: boolean; mode?: number },
): void {
  const temporary = `${path}.nightshift-${process.pid}`;
  try {
    writeFileSync(temporary, data, { flag: 'wx', mode, flush });
    if (mode !== undefined) chmodSync(temporary, mode);
    rename(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Removes the temporary files that killed processes left in a folder. They can hold text that has since been erased. */
export function removeLeftovers(folder: string): void {
  for (const name of readdirSync(folder)) {
    const pid = Number(LEFTOVER.exec(name)?.[1]);
    if (pid && (pid === process.pid || !isAlive(pid))) rmSync(join(folder, name), { force: true });
  }
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}
