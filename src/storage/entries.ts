import { KINDS, type Entry } from '../core/knowledge/entry';
import type { Problem } from '../core/trajectory/types';
import { FORMAT_VERSION, parseObject, type RecordFolder } from './record-folder';
import { remembered } from './remembered';

/** Lessons are few and read by every hook, so they are kept apart from the bulk. */
export const LESSONS = 'kb/lessons.jsonl';
export const ENTRIES = 'kb/entries.jsonl';

export interface EntryFile {
  entries: Entry[];
  /** Damaged lines, and those of a newer release. They are written back untouched. */
  unread: string[];
  problems: Problem[];
}

export function readEntryFile(folder: RecordFolder, name: string): EntryFile {
  return name === ENTRIES ? remembered(folder, name, () => parseEntryFile(folder, name)) : parseEntryFile(folder, name);
}

function parseEntryFile(folder: RecordFolder, name: string): EntryFile {
  const file: EntryFile = { entries: [], unread: [], problems: [] };
  for (const [index, line] of (folder.text(name) ?? '').split('\n').entries()) {
    if (!line.trim()) continue;
    const entry = parseObject<Entry & { version?: number }>(line);
    const isNewer = (entry?.version ?? 0) > FORMAT_VERSION;
    if (entry && !isNewer && typeof entry.id === 'string' && typeof entry.text === 'string' && KINDS.includes(entry.kind)) {
      entry.version = undefined;
      file.entries.push(entry);
    } else {
      file.unread.push(line);
      file.problems.push({
        path: folder.path(name),
        reason: `line ${index + 1} ${isNewer ? 'is from a newer NightShift' : 'is damaged'}`,
      });
    }
  }
  return file;
}

export function readLessons(folder: RecordFolder): Entry[] {
  return readEntryFile(folder, LESSONS).entries;
}

/** An entry that is on its way from one file to the other can be in both; the lesson is the newer. */
export function readEntries(folder: RecordFolder): Entry[] {
  const lessons = readLessons(folder);
  const ids = new Set(lessons.map(({ id }) => id));
  return [...readEntryFile(folder, ENTRIES).entries.filter(({ id }) => !ids.has(id)), ...lessons];
}

export function entriesStamp(folder: RecordFolder): string {
  return `${folder.stamp(LESSONS)} ${folder.stamp(ENTRIES)}`;
}
