import { memoised } from '../collections';

const STOP_WORDS = new Set(
  `a an the and or but if then so of to in on at by for with from into as is are was were be been being am it its this that these those there here
   i me my we us our you your he she they them their do does did have has had can could will would should may might must shall please also just
   what which who how when where why than too very about`.split(/\s+/),
);

const BEYOND_ASCII = /[^\0-\x7f\u2000-\u206f\u2190-\u21ff]/;
const patternsOf = memoised(2, (alphabet) => {
  const [letter, upper, lower, digit, unspaced] =
    alphabet === 'ascii'
      ? ['A-Za-z', 'A-Z', 'a-z', '0-9', '']
      : ['\\p{L}', '\\p{Lu}', '\\p{Ll}', '\\p{N}', '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}'];
  const word = `[${letter}${digit}]+`;
  return {
    word: new RegExp(word, 'gu'),
    compound: new RegExp(String.raw`${word}(?:[_.:/\\-]+${word})*`, 'gu'),
    casePart: new RegExp(`[${upper}]+(?![${lower}])|[${upper}]?[${lower}]+|[${digit}]+`, 'gu'),
    unspacedScript: new RegExp(`[${unspaced}]`, 'u'),
  };
});

/** Compiling Unicode's classes would take a fifth of a hook's time, and ASCII with punctuation and arrows does not need them. */
function patternsFor(text: string): ReturnType<typeof patternsOf> {
  return patternsOf(BEYOND_ASCII.test(text) ? 'unicode' : 'ascii');
}

// The letters of a code such as TS2307 would match every `.ts` file.
const CODE_PREFIX = /^[a-z]{1,2}(?=\d{3,}$)/i;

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
  return (text.toLowerCase().match(patternsFor(text).word) ?? []).filter((word) => !STOP_WORDS.has(word)).map(stem);
}

// Most words recur, and splitting one costs several regular expressions.
const knownTermsOf = memoised(200_000, (token) => termsOfToken(token.slice(0, 200)));

/**
 * The terms that keyword search indexes. An identifier, path or error code gives itself and its parts:
 * `src/userStore.ts` is found by the whole path, by `userStore` and by `store`.
 */
export function searchTerms(text: string): string[] {
  const terms: string[] = [];
  for (const token of text.match(patternsFor(text).compound) ?? []) for (const part of knownTermsOf(token)) terms.push(part);
  return terms;
}

function termsOfToken(token: string): string[] {
  const patterns = patternsFor(token);
  const words = token.normalize('NFKC').match(patterns.word) ?? [];
  const pieces = words.flatMap((word) => {
    if (patterns.unspacedScript.test(word)) return [...word].map((letter, index, letters) => letter + (letters[index + 1] ?? ''));
    if (CODE_PREFIX.test(word)) return [word, word.replace(CODE_PREFIX, '')];
    const parts = word.match(patterns.casePart) ?? [];
    return parts.length > 1 ? [word, ...parts] : [word];
  });
  const terms = pieces
    .map((piece) => piece.toLowerCase())
    .filter((piece) => !STOP_WORDS.has(piece))
    .map(stem);
  return words.length > 1 ? [words.join('_').toLowerCase(), ...terms] : terms;
}
