import { existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { removeLeftovers, replaceFile } from '../storage/replace-file';
import { UserError } from '../core/errors';

/*
 * The user's files are handled as Latin-1, which maps each byte to one character and back.
 * Whatever their encoding, the bytes that we do not touch stay exactly as they were.
 */

export function readUserFile(path: string): string | undefined {
  const bytes = existsSync(path) ? readFileSync(path, 'latin1') : undefined;
  if (bytes?.includes('\0')) throw new UserError('it is not UTF-8 text. Save it as UTF-8 and try again.');
  return bytes;
}

/** Keeps the file's permissions, and writes through a link to the file that it points to. */
export function writeUserFile(path: string, bytes: string): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  const target = mode === undefined ? path : realpathSync(path);
  mkdirSync(dirname(target), { recursive: true });
  removeLeftovers(dirname(target));
  replaceFile(target, Buffer.from(bytes, 'latin1'), { flush: true, mode });
}

export function toBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function fromBytes(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}

/** Names the file in the message of whatever is wrong with it. */
export function aboutFile<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${path} was left untouched: ${error.message}`) : error;
  }
}
