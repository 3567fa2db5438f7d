import { messageOf, UsageError } from '../../core/errors';
import type { Kind, Tier, TieredEntry } from '../../core/knowledge/entry';
import { fuse, type Filter, type Hit } from '../../core/knowledge/ranking';
import { searchTerms } from '../../core/text/words';
import { loadEmbedder, type DownloadProgress, type Embedder } from '../../storage/embedder';
import type { KeyedHit } from '../../storage/lance-index';
import { isModelOnDisk, modelOf } from '../../storage/model-files';
import type { Project } from '../../storage/project';
import { readSettings } from '../../storage/settings';
import { currentCorpus, type Corpus } from './corpus';
import { isEmbedded, keyOf } from './freshness';
import { mapInTurns } from './in-turns';
import { discardIndex, syncIndex, usingIndex, type SyncOptions } from './indexing';
import { giveBackMemory } from './memory';

const CANDIDATES = 50;
const MOST_RESULTS = 1000;
const LONGEST_QUERY = 4000;
const MODEL_IDLE_MS = 120_000;

export interface Query {
  text: string;
  limit?: number;
  kind?: Kind;
  tier?: Tier;
}

export interface SearchResult {
  results: (TieredEntry & { score: number })[];
  ms: number;
  /** The part of `ms` spent on embedding the query. */
  embedMs: number;
  /** Null when only keywords were searched; `note` then says why. */
  model: string | null;
  note?: string;
}

export interface PrepareOptions extends SyncOptions {
  download?: boolean;
  onDownload?: DownloadProgress;
}

/**
 * Hybrid search over both tiers. A single query goes straight to LanceDB. A `resident` searcher, which answers many,
 * keeps a copy of the index in memory while it is in use. Keywords are searched in memory too wherever LanceDB or the model is missing.
 */
export class Searcher {
  private corpus?: Corpus;
  private embedder?: Promise<Embedder>;
  private idleTimer?: NodeJS.Timeout;
  private whyKeywordsOnly = 'the embeddings are not ready yet';

  constructor(
    private readonly project: Project,
    private readonly resident: boolean,
  ) {}

  get entries(): TieredEntry[] {
    return this.current().entries;
  }

  get model(): string | null {
    return this.current().model ?? null;
  }

  get note(): string | undefined {
    return this.model || this.entries.length === 0 ? undefined : `Keyword search only: ${this.whyKeywordsOnly}.`;
  }

  /** Brings the embeddings up to date. It never fails: without them, search goes on by keyword and says why. */
  async prepare({
    download = Boolean(this.project.env.NIGHTSHIFT_MODEL),
    onDownload,
    ...sync
  }: PrepareOptions = {}): Promise<void> {
    const { project } = this;
    const corpus = this.current();
    if (corpus.model || corpus.entries.length === 0) return;
    try {
      if (!readSettings(project).embeddings) throw new Error('embeddings are turned off');
      if (!download && !isModelOnDisk(project))
        throw new Error('the embedding model is not downloaded yet; `nightshift learn` gets it');
      if (!isModelOnDisk(project)) await this.loadModel(onDownload);
      if (!isEmbedded(project, corpus.wording))
        await syncIndex(project, corpus.entries, corpus.wording, () => this.loadModel(), sync);
      corpus.model = modelOf(project);
    } catch (error) {
      this.whyKeywordsOnly = messageOf(error);
    }
  }

  async vectorsOf(entries: TieredEntry[]): Promise<(Float32Array | undefined)[]> {
    const keys = await mapInTurns(entries, keyOf);
    const byKey = await this.readingIndex(() => usingIndex(this.project, (index) => index.vectors(keys)));
    return keys.map((key) => byKey.get(key));
  }

  /** Loads all that a query needs, so that the first one is as quick as the rest. */
  async warmUp(): Promise<void> {
    await this.search({ text: 'warm up' });
  }

  async search({ text: whole, limit = 10, kind, tier }: Query): Promise<SearchResult> {
    if (!Number.isInteger(limit) || limit < 1 || limit > MOST_RESULTS)
      throw new UsageError(`The limit must be a whole number from 1 to ${MOST_RESULTS}.`);
    const text = whole.slice(0, LONGEST_QUERY).trim();
    const corpus = this.current();
    const { entries } = corpus;
    const model = corpus.model && text ? await this.loadModel().catch((error: unknown) => this.giveUpVectors(error)) : undefined;
    const nearest =
      model && this.resident
        ? await corpus.inMemory.byVector((some) => this.vectorsOf(some)).catch((error: unknown) => this.giveUpVectors(error))
        : undefined;

    const started = performance.now();
    const vector = await model?.embedQuery(text);
    const embedded = performance.now();

    const terms = searchTerms(text);
    const depth = Math.max(CANDIDATES, limit);
    const filter: Filter =
      kind || tier ? (index) => (!kind || entries[index]?.kind === kind) && (!tier || entries[index]?.tier === tier) : undefined;
    const inMemory = async (): Promise<[Hit[], Hit[]]> => [
      (await corpus.inMemory.byKeyword())(terms, depth, filter),
      (vector && nearest?.(vector, depth, filter)) ?? [],
    ];
    const legs =
      vector && !this.resident
        ? await this.inLanceDb(entries, terms, vector, depth, { kind, tier }).catch((error: unknown) => this.giveUpVectors(error))
        : undefined;
    const results = fuse(...(legs ?? (await inMemory())), text)
      .slice(0, limit)
      .flatMap(({ index, score }) => (entries[index] ? { ...entries[index], score } : []));
    return {
      results,
      ms: performance.now() - started,
      embedMs: embedded - started,
      model: corpus.model ?? null,
      note: text ? this.note : 'The query is empty.',
    };
  }

  async close(): Promise<void> {
    const { embedder } = this;
    clearTimeout(this.idleTimer);
    this.embedder = this.idleTimer = undefined;
    this.corpus?.inMemory.release();
    await embedder?.then(
      (model) => model.unload(),
      () => undefined,
    );
  }

  private current(): Corpus {
    return (this.corpus = currentCorpus(this.project, this.corpus));
  }

  private loadModel(onDownload?: DownloadProgress): Promise<Embedder> {
    this.idleTimer ??= setTimeout(() => void this.close().then(giveBackMemory), MODEL_IDLE_MS).unref();
    this.idleTimer.refresh();
    return (this.embedder ??= loadEmbedder(this.project, onDownload).catch((error: unknown) => {
      this.embedder = undefined;
      throw error;
    }));
  }

  private async inLanceDb(
    entries: TieredEntry[],
    terms: string[],
    vector: Float32Array,
    depth: number,
    filter: Pick<Query, 'kind' | 'tier'>,
  ): Promise<[Hit[], Hit[]]> {
    const positions = new Map(entries.map((entry, index) => [keyOf(entry), index]));
    const located = (hits: KeyedHit[]): Hit[] =>
      hits.flatMap(({ key, score }) => (positions.has(key) ? { index: positions.get(key) ?? 0, score } : []));
    const [keyword, near] = await this.readingIndex(() =>
      usingIndex(this.project, (index) => index.search(terms, vector, depth, filter)),
    );
    return [located(keyword), located(near)];
  }

  /** A read can fail because another process was compacting, or because the index is damaged. Each gets one more try. */
  private async readingIndex<Result>(read: () => Promise<Result>): Promise<Result> {
    const rebuild = async (): Promise<Result> => {
      discardIndex(this.project);
      const { entries, wording } = this.current();
      await syncIndex(this.project, entries, wording, () => this.loadModel());
      return read();
    };
    return read().catch(read).catch(rebuild);
  }

  private giveUpVectors(error: unknown): undefined {
    this.whyKeywordsOnly = messageOf(error);
    this.current().model = undefined;
    this.current().inMemory.release();
    return undefined;
  }
}
