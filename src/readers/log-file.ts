import { closeSync, fstatSync, openSync, readFileSync, readSync, type Stats } from 'node:fs';
import { basename } from 'node:path';
import { Decompress } from 'fzstd';
import { UserError } from '../core/errors';

const MIB = 1024 * 1024;
export const LOG_LIMITS = { file: 900 * MIB, document: 256 * MIB, line: 32 * MIB };
/** The first lines nearly always give a format away, so more is read only when they do not. */
export const HEAD_BYTES = { short: 2048, long: 64 * 1024 };
const NEWLINE = 10;

export interface Line {
  /** Valid only during the visit: the buffer is reused. */
  bytes: Buffer;
  number: number;
  offset: number;
  /** No line end follows, so the agent may still be writing it. */
  isOpen: boolean;
  /** What has been read so far, and where the next line starts in it. */
  chunk: Buffer;
  next: number;
}

/** What a format is recognised by. */
export type Glimpse = Pick<LogFile, 'path' | 'portablePath' | 'head'>;

let chunk = Buffer.allocUnsafe(MIB);

export function tooLarge(what: string, limit: number): string {
  return `${what} is over the limit of ${limit / MIB} MB`;
}

/** An open log. Lines are streamed, so memory does not grow with the file. */
export class LogFile {
  readonly stats: Stats;
  private readonly descriptor: number;
  private inflated?: Buffer;

  constructor(readonly path: string) {
    this.descriptor = openSync(path, 'r');
    this.stats = fstatSync(this.descriptor);
  }

  /** The file name without its extensions. */
  get stem(): string {
    return basename(this.path).replace(/(?:\.messages)?\.\w+(?:\.zst)?$/, '');
  }

  get portablePath(): string {
    return this.path.replaceAll('\\', '/');
  }

  get head(): string {
    return this.glimpse(HEAD_BYTES.long).head;
  }

  glimpse(bytes: number): Glimpse {
    return { path: this.path, portablePath: this.portablePath, head: new TextDecoder().decode(this.slice(0, bytes)) };
  }

  /** The whole file, for formats that cannot be streamed. */
  text(): string {
    if (this.stats.size > LOG_LIMITS.document) throw new UserError(tooLarge('the file', LOG_LIMITS.document));
    return new TextDecoder().decode(readFileSync(this.path));
  }

  slice(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, this.fill(bytes, 0, offset));
  }

  /** Visits each line until `visit` returns false. */
  eachLine(visit: (line: Line) => boolean | void, onOverlong: (number: number) => void): void {
    if (this.stats.size > LOG_LIMITS.file) throw new UserError(tooLarge('the file', LOG_LIMITS.file));
    let position = 0;
    let kept = 0;
    let number = 1;
    let skipping = false;
    for (;;) {
      const added = this.fill(chunk, kept, position);
      const view = chunk.subarray(0, kept + added);
      const base = position - kept;
      position += added;
      let start = 0;
      for (let end = view.indexOf(NEWLINE, kept); end >= 0; end = view.indexOf(NEWLINE, start)) {
        const line = {
          bytes: view.subarray(start, end),
          number,
          offset: base + start,
          isOpen: false,
          chunk: view,
          next: end + 1,
        };
        if (!skipping && visit(line) === false) return;
        skipping = false;
        start = end + 1;
        number++;
      }
      if (added === 0) {
        if (!skipping && kept > 0) visit({ bytes: view, number, offset: base, isOpen: true, chunk: view, next: kept });
        return;
      }
      kept = skipping ? 0 : view.copy(chunk, 0, start);
      if (kept >= LOG_LIMITS.line) {
        onOverlong(number);
        [skipping, kept] = [true, 0];
      } else if (kept === chunk.length) chunk = Buffer.concat([chunk], chunk.length * 2);
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private fill(target: Buffer, at: number, position: number): number {
    if (!this.path.endsWith('.zst')) return readSync(this.descriptor, target, at, target.length - at, position);
    this.inflated ??= this.inflate();
    return position < this.inflated.length ? this.inflated.copy(target, at, position) : 0;
  }

  private inflate(): Buffer {
    const parts: Uint8Array[] = [];
    let size = 0;
    new Decompress((part) => {
      size += part.length;
      if (size > LOG_LIMITS.document) throw new UserError(tooLarge('the unpacked file', LOG_LIMITS.document));
      parts.push(part);
    }).push(readFileSync(this.path), true);
    return Buffer.concat(parts);
  }
}

export function parseLine<Shape>({ bytes, number }: Pick<Line, 'bytes' | 'number'>): Shape {
  // Only the first line can start with a byte order mark, which TextDecoder drops.
  return JSON.parse(number === 1 ? new TextDecoder().decode(bytes) : bytes.toString()) as Shape;
}
