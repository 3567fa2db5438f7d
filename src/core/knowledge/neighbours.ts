import { getOrAdd, tally } from '../collections';

const ALL_PAIRS_UP_TO = 200;
const RARE_WORDS = 5;
const MOST_UNDER_A_KEY = 10;

/**
 * For each list of distinct words, the earlier lists that are worth comparing with it. Among many, those are the ones
 * that have two of their rarest words in common, so the work grows with their number and not with its square.
 */
export function earlierNeighbours(wordLists: string[][]): number[][] {
  if (wordLists.length <= ALL_PAIRS_UP_TO) return wordLists.map((_, at) => [...Array(at).keys()]);
  const byRarity = tally(wordLists.flat()).filter(([, count]) => count > 1);
  const ranks = new Map(byRarity.map(([word], rank) => [word, rank]));
  const holders = new Map<number, number[]>();
  return wordLists.map((words, at) => {
    const rarest = words
      .flatMap((word) => ranks.get(word) ?? [])
      .sort((a, b) => b - a)
      .slice(0, RARE_WORDS);
    const neighbours = new Set<number>();
    for (const [place, first] of rarest.entries()) {
      // A short text may have only one word in common with its twin.
      for (const second of rarest.slice(rarest.length > 2 ? place + 1 : place)) {
        const earlier = getOrAdd(holders, first * ranks.size + second, () => []);
        for (const other of earlier) neighbours.add(other);
        if (earlier.push(at) > MOST_UNDER_A_KEY) earlier.shift();
      }
    }
    return [...neighbours];
  });
}
