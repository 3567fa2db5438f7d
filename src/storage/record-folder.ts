import { appendFileSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode, UserError } from '../core/errors';

export const FORMAT_VERSION = 1;

export function readIfThere(path: string, encoding: BufferEncoding = 'utf8'): string | undefined {
  try {
    return readFileSync(path, encoding);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) return undefined;
    throw error;
  }
}

export function parseObject<Shape>(text: string | undefined): Shape | undefined {
  try {
    const value: unknown = JSON.parse(text ?? '');
    return typeof value === 'object' && value !== null ? (value as Shape) : undefined;
  } catch {
    return undefined;
  }
}

function newerVersion(path: string): UserError {
  return new UserError(`${path} was written by a newer NightShift, and is left as it is. Update NightShift to use it.`);
}

/** A folder of our own plain files. */
export class RecordFolder {
  /** `mayBeCloned`: the folder can come from a repository, so no link inside it is followed. */
  constructor(
    readonly root: string,
    private readonly mayBeCloned = false,
  ) {}

  path(name: string): string {
    return join(this.root, name);
  }

  text(name: string): string | undefined {
    return readIfThere(this.path(name));
  }

  /** A derived file: damaged is as good as missing. */
  cache<Shape>(name: string): Shape | undefined {
    return parseObject<Shape>(this.text(name));
  }

  /** A record: a damaged or newer one is an error, so that it is never written over. */
  record<Shape>(name: string): Shape | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const value = parseObject<Shape & { version?: number }>(text);
    if (!value) throw new UserError(`${this.path(name)} is not valid JSON. Repair or remove it.`);
    if ((value.version ?? 0) > FORMAT_VERSION) throw newerVersion(this.path(name));
    return value;
  }

  /** The readable lines of a log. A process that was killed can leave half a line. */
  lines<Shape>(name: string): Shape[] {
    return (this.text(name) ?? '').split('\n').flatMap((line) => (line && parseObject<Shape>(line)) || []);
  }

  /** For files that a clone brings: a link could point at a device, and a huge file would stall a hook. */
  isSmallFile(name: string): boolean {
    const stats = lstatSync(this.path(name), { throwIfNoEntry: false });
    return stats !== undefined && stats.isFile() && stats.size < 64_000;
  }

  list(name: string): string[] {
    return statSync(this.path(name), { throwIfNoEntry: false })?.isDirectory() ? readdirSync(this.path(name)).sort() : [];
  }

  /** Changes whenever the file does; empty when there is none. */
  stamp(name: string): string {
    const stats = statSync(this.path(name), { throwIfNoEntry: false, bigint: true });
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeNs}` : '';
  }

  /** The line end goes first as well, so that half a line left by a killed process spoils only itself. */
  append(name: string, ...records: object[]): void {
    if (records.length > 0) appendFileSync(this.prepare(name), `\n${records.map((record) => JSON.stringify(record)).join('\n')}`);
  }

  remove(name: string): void {
    this.refuseLinks(dirname(this.path(name)));
    rmSync(this.path(name), { force: true, recursive: true });
  }

  /** Makes the folders for a file that is about to be written, and returns its path. */
  prepare(name: string): string {
    const path = this.path(name);
    this.refuseLinks(path);
    mkdirSync(dirname(path), { recursive: true, mode: this.mayBeCloned ? undefined : 0o700 });
    return path;
  }

  private refuseLinks(path: string): void {
    for (let part = path; this.mayBeCloned && part.startsWith(this.root); part = dirname(part)) {
      if (lstatSync(part, { throwIfNoEntry: false })?.isSymbolicLink())
        throw new UserError(`${part} is a symbolic link, and NightShift does not write through links. Remove it.`);
    }
  }
}
