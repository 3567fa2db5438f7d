import type { TieredEntry } from '../../core/knowledge/entry';
import { KeywordIndex } from '../../core/knowledge/keyword-index';
import type { Filter, Hit } from '../../core/knowledge/ranking';
import { VectorIndex } from '../../core/knowledge/vector-index';
import { searchTerms } from '../../core/text/words';
import { mapInTurns } from './in-turns';

export type VectorsOf = (entries: TieredEntry[]) => Promise<(Float32Array | undefined)[]>;
export type Lookup<Query> = (query: Query, limit: number, filter: Filter) => Hit[];

/**
 * Entries that are indexed in memory, on first use. A segment may lie on top of a larger one that changes less often,
 * and then searches both, as one list that starts with the entries below.
 */
export class Segment {
  private keywords?: Promise<KeywordIndex>;
  private vectors?: Promise<VectorIndex>;

  private constructor(
    private readonly entries: TieredEntry[],
    readonly below?: Segment,
  ) {}

  /** `known` itself if it indexes the same wordings, whatever else about the entries has changed. */
  static of(entries: TieredEntry[], known: Segment | undefined, below?: Segment): Segment {
    const isSame = ({ id, tier, kind, text }: TieredEntry, at: number): boolean => {
      const other = known?.entries[at];
      return other?.id === id && other.tier === tier && other.kind === kind && other.text === text;
    };
    const isKnown = known?.entries.length === entries.length && known.below === below && entries.every(isSame);
    return isKnown ? known : new Segment(entries, below);
  }

  async byKeyword(): Promise<Lookup<string[]>> {
    const [below, own] = [await this.below?.keywordIndex(), await this.keywordIndex()];
    return (terms, limit, filter) => this.searchBoth(own, below, own.complete(terms), limit, filter);
  }

  async byVector(vectorsOf: VectorsOf): Promise<Lookup<Float32Array>> {
    const [below, own] = [await this.below?.vectorIndex(vectorsOf), await this.vectorIndex(vectorsOf)];
    return (vector, limit, filter) => this.searchBoth(own, below, vector, limit, filter);
  }

  release(): void {
    this.keywords = this.vectors = undefined;
    this.below?.release();
  }

  private keywordIndex(): Promise<KeywordIndex> {
    const build = async (): Promise<KeywordIndex> =>
      new KeywordIndex(await mapInTurns(this.entries, ({ text }) => searchTerms(text)), await this.below?.keywordIndex());
    return (this.keywords ??= build());
  }

  private vectorIndex(vectorsOf: VectorsOf): Promise<VectorIndex> {
    return (this.vectors ??= vectorsOf(this.entries).then((vectors) => new VectorIndex(vectors)));
  }

  private searchBoth<Query>(
    own: { search: Lookup<Query> },
    below: { search: Lookup<Query> } | undefined,
    ...[query, limit, filter]: Parameters<Lookup<Query>>
  ): Hit[] {
    const start = this.below?.entries.length ?? 0;
    const ownHits = own.search(query, limit, filter && ((index) => filter(start + index)));
    return [
      ...(below?.search(query, limit, filter) ?? []),
      ...ownHits.map(({ index, score }) => ({ index: start + index, score })),
    ]
      .sort((a, b) => b.score - a.score)
      .slice(0, limit);
  }
}
