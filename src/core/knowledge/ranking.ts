/** An entry's position in the searched list, and how well it matched. */
export interface Hit {
  index: number;
  score: number;
}

export type Filter = ((index: number) => boolean) | undefined;

/** Keeps the best `size` of many offers, in order. Most offers lose to the last place and cost one comparison. */
export class TopHits {
  readonly hits: Hit[] = [];
  floor = -Infinity;

  constructor(private readonly size: number) {}

  offer(index: number, score: number): void {
    if (score <= this.floor) return;
    let at = this.hits.length;
    while (at > 0 && (this.hits[at - 1]?.score ?? 0) < score) at--;
    this.hits.splice(at, 0, { index, score });
    if (this.hits.length > this.size) this.hits.pop();
    if (this.hits.length === this.size) this.floor = this.hits[this.size - 1]?.score ?? 0;
  }
}

const KEYWORD_SHARE = 0.3;
const EXACT_KEYWORD_SHARE = 0.6;
const PASTED_CHARACTERS = 300;
// Below this cosine, a text that shares no word with the query is unrelated to it.
const UNRELATED = 0.2;

/**
 * A weighted sum of both legs' scores, each scaled to 0..1. Unlike rank fusion, it keeps a clear winner clear.
 * A query that is one word, identifier or path is meant literally, or is half typed, so keywords lead. So they do for
 * pasted text, whose rare words say more than one embedding can hold.
 */
export function fuse(keyword: Hit[], vector: Hit[], query: string): Hit[] {
  const isLiteral = query.length > PASTED_CHARACTERS || !/\s/.test(query.trim());
  const keywordShare = vector.length === 0 ? 1 : isLiteral ? EXACT_KEYWORD_SHARE : KEYWORD_SHARE;
  const scores = new Map(keyword.map(({ index, score }) => [index, (keywordShare * score) / (keyword[0]?.score ?? 1)]));
  const [best = 1, worst = 0] = [vector[0]?.score, vector.length < 10 ? UNRELATED : vector.at(-1)?.score];
  for (const { index, score } of vector) {
    if (score < UNRELATED && !scores.has(index)) continue;
    scores.set(
      index,
      (scores.get(index) ?? 0) + (1 - keywordShare) * (best > worst ? Math.max(0, score - worst) / (best - worst) : 1),
    );
  }
  return [...scores].map(([index, score]) => ({ index, score })).sort((a, b) => b.score - a.score || a.index - b.index);
}
