import { UserError } from '../../core/errors';
import type { TieredEntry } from '../../core/knowledge/entry';
import { searchTerms } from '../../core/text/words';
import type { Embedder } from '../../storage/embedder';
import { LanceIndex, SEARCH_INDEX, type IndexRow } from '../../storage/lance-index';
import { withLock } from '../../storage/lock';
import { loadNative } from '../../storage/native';
import type { Project } from '../../storage/project';
import { modelOf } from '../../storage/model-files';
import { writeText } from '../../storage/write';
import { indexHome, isEmbedded, keyOf, SYNCED } from './freshness';
import { mapInTurns } from './in-turns';

const ROWS_A_WRITE = 1000;

export interface SyncOptions {
  onProgress?: (done: number, total: number) => void;
  /** For a caller that someone is waiting on: with more to embed than this, nothing is. */
  mostToEmbed?: number;
}

function rowOf(entry: TieredEntry, vector: Float32Array): IndexRow {
  return { key: keyOf(entry), kind: entry.kind, tier: entry.tier, terms: searchTerms(entry.text).join(' '), vector };
}

export async function usingIndex<Result>(project: Project, use: (index: LanceIndex) => Promise<Result>): Promise<Result> {
  const index = await LanceIndex.open(indexHome(project), modelOf(project));
  try {
    return await use(index);
  } finally {
    index.close();
  }
}

export function discardIndex(project: Project): void {
  indexHome(project).remove(SEARCH_INDEX);
}

/** The entries that the index lacks, and the keys that it holds of others. */
export async function compareWithIndex(
  entries: TieredEntry[],
  index: LanceIndex,
): Promise<{ missing: TieredEntry[]; stale: string[] }> {
  const wanted = new Map<string, TieredEntry>();
  await mapInTurns(entries, (entry) => wanted.set(keyOf(entry), entry));
  const stale = (await index.keys()).filter((key) => !wanted.delete(key));
  return { missing: [...wanted.values()], stale };
}

/** Embeds what the index lacks and removes what is gone. Another model's index, or a damaged one, is thrown away. */
export function syncIndex(
  project: Project,
  entries: TieredEntry[],
  stamp: string,
  embedder: () => Promise<Embedder>,
  { onProgress, mostToEmbed = Infinity }: SyncOptions = {},
): Promise<void> {
  const home = indexHome(project);
  const sync = async (index: LanceIndex): Promise<void> => {
    const { missing, stale } = await compareWithIndex(entries, index);
    // Texts of like length batch with little padding.
    missing.sort((a, b) => b.text.length - a.text.length);
    if (missing.length > mostToEmbed)
      throw new UserError(`${missing.length} entries are not embedded yet; \`nightshift learn\` does that`);
    for (let done = 0; done < missing.length; done += ROWS_A_WRITE) {
      onProgress?.(done, missing.length);
      const chunk = missing.slice(done, done + ROWS_A_WRITE);
      const vectors = await (await embedder()).embedEntries(chunk.map(({ text }) => text));
      await index.add(chunk.map((entry, at) => rowOf(entry, vectors[at] ?? new Float32Array())));
    }
    await index.remove(stale);
    if (missing.length + stale.length > 0 || home.text(SYNCED) === undefined) await index.compact();
  };
  return withLock(home, 'search', async () => {
    if (isEmbedded(project, stamp)) return;
    loadNative('lancedb');
    const own = LanceIndex.folderFor(modelOf(project));
    for (const name of home.list(SEARCH_INDEX).map((child) => `${SEARCH_INDEX}/${child}`))
      if (name !== own && name !== SYNCED) home.remove(name);
    try {
      await usingIndex(project, (index) => index.keys());
    } catch {
      discardIndex(project);
    }
    await usingIndex(project, sync);
    writeText(home, SYNCED, `${modelOf(project)} ${stamp}`);
  });
}
