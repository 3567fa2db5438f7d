import { memoised } from '../collections';

const STOP_WORDS = new Set(
  `a an the and or but if then so of to in on at by for with from into as is are was were be been being am it its this that these those there here
   i me my we us our you your he she they them their do does did have has had can could will would should may might must shall please also just
   what which who how when where why than too very about`.split(/\s+/),
);

const WORD = /[\p{L}\p{N}]+/gu;
const COMPOUND = /[\p{L}\p{N}]+(?:[_.:/\\-]+[\p{L}\p{N}]+)*/gu;
const CASE_PART = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+/gu;
// The letters of a code such as TS2307 would match every `.ts` file.
const CODE_PREFIX = /^[a-z]{1,2}(?=\d{3,}$)/i;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

/** Folds the common English endings, so that "fails", "failed" and "failing" meet. */
export const stem = memoised(200_000, (word): string => {
  if (word.length <= 3 || !/^[a-z]+$/.test(word)) return word;
  const singular = word.replace(/(?<=..)ies$/, 'y').replace(/(?<![sui])s$/, '');
  return singular
    .replace(/(?<=[aeiouy].*\w)(?:ing|ed)$/, '')
    .replace(/(?<=\w\w\w)e$/, '')
    .replace(/([b-df-hj-np-tv-z])\1$/, '$1');
});

export function contentWords(text: string): string[] {
  return (text.toLowerCase().match(WORD) ?? []).filter((word) => !STOP_WORDS.has(word)).map(stem);
}

// Most words recur, and splitting one costs several regular expressions.
const knownTermsOf = memoised(200_000, (token) => termsOfToken(token.slice(0, 200)));

/**
 * The terms that keyword search indexes. An identifier, path or error code gives itself and its parts:
 * `src/userStore.ts` is found by the whole path, by `userStore` and by `store`.
 */
export function searchTerms(text: string): string[] {
  const terms: string[] = [];
  for (const token of text.match(COMPOUND) ?? []) for (const part of knownTermsOf(token)) terms.push(part);
  return terms;
}

function termsOfToken(token: string): string[] {
  const words = token.normalize('NFKC').match(WORD) ?? [];
  const pieces = words.flatMap((word) => {
    if (UNSPACED_SCRIPT.test(word)) return [...word].map((letter, index, letters) => letter + (letters[index + 1] ?? ''));
    if (CODE_PREFIX.test(word)) return [word, word.replace(CODE_PREFIX, '')];
    const parts = word.match(CASE_PART) ?? [];
    return parts.length > 1 ? [word, ...parts] : [word];
  });
  const terms = pieces
    .map((piece) => piece.toLowerCase())
    .filter((piece) => !STOP_WORDS.has(piece))
    .map(stem);
  return words.length > 1 ? [words.join('_').toLowerCase(), ...terms] : terms;
}
