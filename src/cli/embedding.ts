import type { Searcher } from '../engine/knowledge/search';
import type { Project } from '../engine/project';
import { progress, warn } from './output';

/** Runs `use` on a searcher whose embeddings are up to date, or that has said why it has none. */
export async function withSearcher<Result>(
  project: Project,
  options: { download?: boolean; resident?: boolean },
  use: (searcher: Searcher) => Result | Promise<Result>,
): Promise<Result> {
  const searcher = new (await import('../engine/knowledge/search')).Searcher(project, options.resident ?? false);
  const [downloading, embedding] = [progress('Downloading the embedding model'), progress('Embedding')];
  try {
    await searcher.prepare({ download: options.download, onDownload: (share) => downloading(share, 1), onProgress: embedding });
    embedding(1, 1);
    if (searcher.note) warn(searcher.note);
    return await use(searcher);
  } finally {
    await searcher.close();
  }
}

export async function embedEverything(project: Project): Promise<void> {
  const { isEmbedded } = await import('../engine/knowledge/freshness');
  if (!isEmbedded(project)) await withSearcher(project, { download: true }, () => undefined);
}
