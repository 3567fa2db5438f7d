import { TopHits, type Filter, type Hit } from './ranking';

// LanceDB's values, so that both indexes rank alike.
const K1 = 1.2;
const B = 0.75;
const MOST_COMPLETIONS = 20;

/** BM25 in flat arrays, with each posting's whole contribution worked out ahead, so that a query only adds. */
export class KeywordIndex {
  private readonly termIds = new Map<string, number>();
  /** By term: how many documents hold it. */
  private readonly frequencies: number[] = [];
  private totalLength = 0;
  private readonly starts: Uint32Array;
  private readonly documents: Uint32Array;
  private readonly weights: Float32Array;
  private readonly scores: Float32Array;

  /** `others` indexes more documents. They count toward how rare a term is, so that the scores of both compare. */
  constructor(
    termLists: string[][],
    private readonly others?: KeywordIndex,
  ) {
    const { frequencies } = this;
    const sorted = termLists.map((terms) => {
      const ids = new Uint32Array(
        terms.map((term) => this.termIds.get(term) ?? this.termIds.set(term, this.termIds.size).size - 1),
      ).sort();
      this.totalLength += ids.length;
      for (const [at, id] of ids.entries()) if (id !== ids[at - 1]) frequencies[id] = (frequencies[id] ?? 0) + 1;
      return ids;
    });
    this.starts = new Uint32Array(this.termIds.size + 1);
    for (let id = 0; id < this.termIds.size; id++) this.starts[id + 1] = (this.starts[id] ?? 0) + (frequencies[id] ?? 0);
    this.documents = new Uint32Array(this.starts.at(-1) ?? 0);
    this.weights = new Float32Array(this.documents.length);
    this.scores = new Float32Array(termLists.length);
    const total = termLists.length + (others?.scores.length ?? 0);
    const usualLength = (this.totalLength + (others?.totalLength ?? 0)) / total;
    const rarities = Array.from(this.termIds, ([term, id]) => {
      const frequency = (frequencies[id] ?? 0) + (others?.frequencies[others.termIds.get(term) ?? -1] ?? 0);
      return Math.log(1 + (total - frequency + 0.5) / (frequency + 0.5));
    });

    const next = this.starts.slice();
    for (const [document, ids] of sorted.entries()) {
      const norm = K1 * (1 - B + (B * ids.length) / usualLength);
      for (let at = 0, count = 1; at < ids.length; at++, count++) {
        const id = ids[at] ?? 0;
        if (id === ids[at + 1]) continue;
        const slot = next[id] ?? 0;
        this.documents[slot] = document;
        this.weights[slot] = ((rarities[id] ?? 0) * count * (K1 + 1)) / (count + norm);
        [next[id], count] = [slot + 1, 0];
      }
    }
  }

  /** A last word that the index does not know is taken as half typed, and stands for the words that it begins. */
  complete(terms: string[]): string[] {
    const last = terms.at(-1);
    if (!last || last.length < 2 || this.termIds.has(last) || this.others?.termIds.has(last)) return terms;
    const completions: string[] = [];
    for (const term of this.termIds.keys()) {
      if (
        (term.startsWith(last) || (term.length > 3 && last.startsWith(term) && last.length - term.length < 3)) &&
        completions.push(term) === MOST_COMPLETIONS
      )
        break;
    }
    return [...(this.others?.complete(terms) ?? terms), ...completions];
  }

  search(terms: string[], limit: number, filter?: Filter): Hit[] {
    const { scores, documents, weights, starts } = this;
    scores.fill(0);
    for (const term of new Set(terms)) {
      const id = this.termIds.get(term) ?? -1;
      for (let at = starts[id] ?? 0, end = id < 0 ? 0 : (starts[id + 1] ?? 0); at < end; at++) {
        const document = documents[at] ?? 0;
        scores[document] = (scores[document] ?? 0) + (weights[at] ?? 0);
      }
    }
    const top = new TopHits(limit);
    for (let index = 0; index < scores.length; index++) {
      const score = scores[index] ?? 0;
      if (score > 0 && score > top.floor && (!filter || filter(index))) top.offer(index, score);
    }
    return top.hits;
  }
}
