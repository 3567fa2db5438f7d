import { isLive } from '../../core/knowledge/entry';
import { SEARCH_INDEX } from '../../storage/lance-index';
import { withLock } from '../../storage/lock';
import type { Project } from '../../storage/project';
import { indexHome } from './freshness';
import { discardIndex, keyOf, rowOf, usingIndex } from './indexing';
import { visibleEntries } from './visible';

/**
 * Makes the search index forget erased entries. Deleting a row only hides it, so the table is written anew
 * from the vectors that remain; nothing has to be embedded again.
 */
export async function eraseFromIndex(project: Project): Promise<void> {
  const home = indexHome(project);
  if (home.list(SEARCH_INDEX).length === 0) return;
  await withLock(home, 'search', async () => {
    const vectors = await usingIndex(project, (index) => index.vectors()).catch(() => new Map<string, Float32Array>());
    discardIndex(project);
    const rows = visibleEntries(project)
      .filter(isLive)
      .flatMap((entry) => {
        const vector = vectors.get(keyOf(entry));
        return vector ? rowOf(entry, vector) : [];
      });
    if (rows.length > 0) await usingIndex(project, (index) => index.add(rows));
  });
}
