import { existsSync, readFileSync, statSync } from 'node:fs';
import { UserError } from '../core/errors';
import { LOG_LIMITS, tooLarge, type LogFile } from './log-file';

export type Row = Record<string, unknown>;

export interface Database {
  all(sql: string, ...parameters: string[]): Row[];
  close(): void;
}

export function isSqlite({ head }: Pick<LogFile, 'head'>): boolean {
  return head.startsWith('SQLite format 3');
}

export function walOf(path: string): string[] {
  return [`${path}-wal`];
}

export function hasTable(database: Database, name: string): boolean {
  return database.all('SELECT 1 FROM sqlite_master WHERE name = ?', name).length > 0;
}

export function cellText(cell: unknown): string {
  return cell instanceof Uint8Array ? new TextDecoder().decode(cell) : String(cell ?? '');
}

/** Runs `use` on another program's database, read-only and with its write-ahead log. */
export async function withDatabase<Result>(path: string, use: (database: Database) => Result): Promise<Result> {
  const database = openInPlace(path) ?? (await openCopy(path));
  try {
    return use(database);
  } finally {
    database.close();
  }
}

function openInPlace(path: string): Database | undefined {
  const sqlite = process.getBuiltinModule?.('node:sqlite');
  if (!sqlite) return undefined;
  const database = new sqlite.DatabaseSync(path, { readOnly: true });
  return { all: (sql, ...parameters) => database.prepare(sql).all(...parameters), close: () => database.close() };
}

/** Node 20 has no SQLite of its own. sql.js works on a copy in memory, and knows nothing of the write-ahead log. */
async function openCopy(path: string): Promise<Database> {
  const { default: initSqlJs } = await import('sql.js');
  if (statSync(path).size > LOG_LIMITS.document)
    throw new UserError(`${tooLarge('the database', LOG_LIMITS.document)} on Node 20; the editor and Node 22 have no limit`);
  const image = readFileSync(path);
  const database = new (await initSqlJs()).Database(
    existsSync(`${path}-wal`) ? withCommittedFrames(image, readFileSync(`${path}-wal`)) : image,
  );
  return {
    all(sql, ...parameters) {
      const statement = database.prepare(sql, parameters);
      const rows: Row[] = [];
      while (statement.step()) rows.push(statement.getAsObject());
      statement.free();
      return rows;
    },
    close: () => database.close(),
  };
}

const WAL_HEADER = 32;
const FRAME_HEADER = 24;

/** Applies the log's committed frames, as laid out in https://sqlite.org/fileformat2.html#the_write_ahead_log. */
function withCommittedFrames(image: Buffer, wal: Buffer): Buffer {
  if (wal.length < WAL_HEADER) return image;
  const pageSize = wal.readUInt32BE(8);
  const frames: number[] = [];
  let committed = 0;
  let pages = 0;
  for (let at = WAL_HEADER; at + FRAME_HEADER + pageSize <= wal.length; at += FRAME_HEADER + pageSize) {
    // Frames with another salt are left over from before the last checkpoint.
    if (!wal.subarray(at + 8, at + 16).equals(wal.subarray(16, 24))) break;
    frames.push(at);
    if (wal.readUInt32BE(at + 4) > 0) [committed, pages] = [frames.length, wal.readUInt32BE(at + 4)];
  }
  if (committed === 0) return image;
  const merged = Buffer.concat([image], Math.min(pages * pageSize, image.length + wal.length));
  for (const at of frames.slice(0, committed))
    wal.copy(merged, (wal.readUInt32BE(at) - 1) * pageSize, at + FRAME_HEADER, at + FRAME_HEADER + pageSize);
  return merged;
}
