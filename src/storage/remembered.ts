import type { RecordFolder } from './record-folder';

const lastRead = new Map<string, { stamp: string; value: unknown }>();

/** What `read` makes of a large file, kept until the file changes. Callers share the result, and must not alter it. */
export function remembered<Value>(folder: RecordFolder, name: string, read: () => Value): Value {
  const [path, stamp] = [folder.path(name), folder.stamp(name)];
  if (lastRead.get(path)?.stamp !== stamp) lastRead.set(path, { stamp, value: read() });
  return lastRead.get(path)?.value as Value;
}
