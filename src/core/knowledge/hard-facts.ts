import { contentWords, stem } from '../text/words';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));
const PROGRAMS =
  words(`npm npx pnpm yarn bun deno node pip pipx uv poetry conda pytest tox ruff black mypy cargo rustc go golangci-lint mvn maven gradle
  dotnet make cmake bazel just git gh docker podman kubectl helm terraform jest vitest mocha eslint prettier biome tsc vite webpack python bash zsh
  powershell curl wget grep rg sed brew apt psql postgres mysql sqlite redis`);
/** Words whose opposite reads almost the same to an embedding model. */
const CONTRASTS = new Set(
  contentWords(`enable disable allow deny include exclude true false tabs spaces staging production development local remote public private min max
    minimum maximum first last increase decrease upper lower sync async client server frontend backend ascending descending single double left right
    windows linux macos main master read write start stop add remove old new absolute relative merge rebase off`),
);
const NUMBERS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const UNITS =
  /^(?:ms|milliseconds?|seconds?|minutes?|hours?|days?|weeks?|months?|[kmg]b|twice|thrice|\w+teen|\w{3,5}ty|hundred|thousand)$/;
const NEGATES = /^(?:not|no|never|avoid|without|cannot|instead|rather|except|unless|\w+n't)$/;
const FILLER = new Set(contentWords('use run call ever any try always prior'));
const TOKEN = /[\p{L}\p{N}_'~$@./\\:=-]+|[,;!?()]/gu;

/**
 * What must not differ between two entries that are merged: commands, paths, numbers, what is negated, and what comes
 * before what. "Use pnpm, not npm" gives {pnpm, not npm}; the reverse advice gives {npm, not pnpm}.
 */
export function hardFacts(text: string): string {
  const facts = new Set<string>();
  const tokens =
    text
      .replaceAll('’', "'")
      .replace(/\bprior to\b/gi, 'before')
      .replace(/[.:](?=\s|$)/g, ' ;')
      .match(TOKEN) ?? [];
  let marker = '';
  for (const [at, token] of tokens.entries()) {
    const [word, previous] = [token.toLowerCase().replace(/^'|'$/g, ''), tokens[at - 1]?.toLowerCase() ?? ';'];
    const [term] = contentWords(word);
    if (NEGATES.test(word) || (word === 'over' && /prefer|choose/i.test(text))) {
      // "Use pnpm instead" negates nothing.
      if (word !== 'instead' || tokens[at + 1] === 'of') facts.add((marker = 'not '));
    } else if (word === 'before' || word === 'after') marker += `${word} `;
    else if (/^[,;!?()]$/.test(word)) marker = '';
    else if (term && !FILLER.has(term)) {
      const isLiteral = /[\d_~$@./\\:=]|^-|[a-z][A-Z]/.test(token) || (/^\p{Lu}/u.test(token) && !/^[;!?]$/.test(previous));
      const isSubcommand =
        (PROGRAMS.has(previous) && !/^(?:instead|rather)$/.test(word)) ||
        (previous === 'run' && PROGRAMS.has(tokens[at - 2]?.toLowerCase() ?? ''));
      const direction = isLiteral && /^(?:from|to|into)$/.test(previous) ? `${previous === 'from' ? 'from' : 'to'} ` : '';
      const name = NUMBERS.includes(word) ? String(NUMBERS.indexOf(word)) : isLiteral ? word : stem(word);
      if (
        marker ||
        isLiteral ||
        isSubcommand ||
        PROGRAMS.has(word) ||
        CONTRASTS.has(term) ||
        NUMBERS.includes(word) ||
        UNITS.test(word)
      )
        facts.add(marker + direction + name);
      marker = '';
    }
  }
  return [...facts].sort().join('|');
}

/** The checks that need both texts: each one's code must be in the other, and a lone swapped word may be a name unknown to us. */
export function agreeInDetail(a: string, b: string): boolean {
  const holdsCodeOf = (text: string, other: string): boolean =>
    [...other.matchAll(/`([^`]+)`/g)].every(([, span = '']) => text.replaceAll('`', '').includes(span));
  const named = (text: string): string[] =>
    [...text.toLowerCase().matchAll(/\b(?:use|using|run|with|via|prefer) (?!the |a |an )([a-z-]+)/g)].flatMap(([, name = '']) =>
      contentWords(name),
    );
  const names = (text: string, other: string): boolean => named(other).every((name) => contentWords(text).includes(name));
  return holdsCodeOf(a, b) && holdsCodeOf(b, a) && names(a, b) && names(b, a);
}
