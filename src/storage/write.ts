import { dirname } from 'node:path';
import { removeLeftovers, replaceFile } from './replace-file';
import { FORMAT_VERSION, type RecordFolder } from './record-folder';

/** Replaces a file in one step. `durable` also flushes it to disk, for what cannot be read from a log again. */
export function writeText(folder: RecordFolder, name: string, text: string, durable = false): void {
  const path = folder.prepare(name);
  if (durable) removeLeftovers(dirname(path));
  replaceFile(path, text, { flush: durable });
}

export function writeCache(folder: RecordFolder, name: string, value: unknown): void {
  writeText(folder, name, JSON.stringify(value));
}

export function writeRecord(folder: RecordFolder, name: string, record: object): void {
  const text = `${JSON.stringify({ version: FORMAT_VERSION, ...record }, null, 2)}\n`;
  if (folder.text(name) !== text) writeText(folder, name, text, true);
}

export function toLines(records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}
