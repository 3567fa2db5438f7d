import { isLive } from '../../core/knowledge/entry';
import { SEARCH_INDEX, type LanceIndex, type StoredRows } from '../../storage/lance-index';
import { withLock } from '../../storage/lock';
import type { Project } from '../../storage/project';
import { indexHome } from './freshness';
import { compareWithIndex, discardIndex, usingIndex } from './indexing';
import { visibleEntries } from './visible';

/**
 * Makes the search index forget erased entries. Deleting a row only hides it, so the table is written anew
 * from the rows that remain; nothing has to be embedded again.
 */
export async function eraseFromIndex(project: Project): Promise<void> {
  const home = indexHome(project);
  if (home.list(SEARCH_INDEX).length === 0) return;
  const remaining = async (index: LanceIndex): Promise<StoredRows | undefined> => {
    await index.remove((await compareWithIndex(visibleEntries(project).filter(isLive), index)).stale);
    return index.rows();
  };
  await withLock(home, 'search', async () => {
    const rows = await usingIndex(project, remaining).catch(() => undefined);
    discardIndex(project);
    if (rows?.numRows) await usingIndex(project, (index) => index.add(rows));
  });
}
