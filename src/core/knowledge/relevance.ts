import { searchTerms } from '../text/words';
import type { Entry } from './entry';
import { KeywordIndex } from './keyword-index';

const COMMON_WORDS =
  'use run make fix add change file code work need get set new instead fails project root before after check both not no keep usually one';

/** The entries worth saying unasked about a prompt: they share a path or identifier with it, or two telling words. */
export function relevantTo<Item extends Entry>(prompt: string, entries: Item[], limit: number): Item[] {
  const common = new Set(searchTerms(COMMON_WORDS));
  const terms = new Set(searchTerms(prompt.slice(0, 4000)).filter((term) => !common.has(term) && term.length > 2));
  const related = entries.filter(({ text }) => {
    const shared = new Set(searchTerms(text).filter((term) => terms.has(term)));
    return shared.size >= 2 || [...shared].some((term) => term.includes('_') || term.length >= 8);
  });
  return new KeywordIndex(related.map(({ text }) => searchTerms(text)))
    .search([...terms], limit)
    .flatMap(({ index }) => related[index] ?? []);
}

/** Where the words of a query stand in a text, as [start, end) pairs. */
export function highlights(text: string, queryTerms: string[]): [number, number][] {
  const terms = new Set(queryTerms);
  const last = queryTerms.at(-1) ?? '';
  return [...text.matchAll(/[\p{L}\p{N}]+/gu)]
    .filter(
      ([word]) => searchTerms(word).some((term) => terms.has(term)) || (last.length > 1 && word.toLowerCase().startsWith(last)),
    )
    .map(({ 0: word, index }) => [index, index + word.length]);
}
