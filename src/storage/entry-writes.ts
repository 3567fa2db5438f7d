import { isLesson, type Entry } from '../core/knowledge/entry';
import { ENTRIES, LESSONS, readEntries, readEntryFile } from './entries';
import { withLock } from './lock';
import { FORMAT_VERSION, type RecordFolder } from './record-folder';
import { toLines, writeText } from './write';

type Change = (entries: Entry[]) => Entry[];

function save(folder: RecordFolder, name: string, entries: Entry[]): void {
  const { unread, entries: stored } = readEntryFile(folder, name);
  if (entries.length === stored.length && entries.every((entry, at) => entry === stored[at])) return;
  // Readers mark entries with their tier, which the folder already says.
  const text =
    toLines(entries.map((entry) => ({ ...entry, tier: undefined, version: FORMAT_VERSION }))) +
    unread.map((line) => `${line}\n`).join('');
  if (text !== (folder.text(name) ?? '')) writeText(folder, name, text, true);
}

/** Changes a tier's lessons without loading its other entries. */
export function updateLessons(folder: RecordFolder, change: Change): Promise<void> {
  return withLock(folder, 'kb', () => save(folder, LESSONS, change(readEntryFile(folder, LESSONS).entries)));
}

export function updateEntries(folder: RecordFolder, change: Change): Promise<void> {
  return withLock(folder, 'kb', () => {
    const entries = change(readEntries(folder));
    save(folder, LESSONS, entries.filter(isLesson));
    save(
      folder,
      ENTRIES,
      entries.filter((entry) => !isLesson(entry)),
    );
  });
}
