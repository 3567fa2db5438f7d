import { memoised } from '../collections';
import { TOOLS, type Tool } from '../trajectory/types';

// A letter a tool, in the order of TOOLS. Strings make n-grams cheap to cut, compare and store.
const LETTERS = 'REWBGLNTDMO';

export function encodeChain(tools: Tool[]): string {
  return tools.map((tool) => LETTERS[TOOLS.indexOf(tool)]).join('');
}

export function decodeChain(chain: string): Tool[] {
  return [...chain].map((letter) => TOOLS[LETTERS.indexOf(letter)] ?? 'Other');
}

export function formatChain(tools: Tool[]): string {
  return tools.join('→');
}

/** Visits every 3-gram and 4-gram with the index of its last step. */
export function eachGram(chain: string, visit: (gram: string, end: number) => void): void {
  for (let end = 2; end < chain.length; end++) {
    visit(chain.slice(end - 2, end + 1), end);
    if (end > 2) visit(chain.slice(end - 3, end + 1), end);
  }
}

export interface GramUse {
  gram: string;
  uses: number;
  /** The index of the last step of its first use. */
  firstEnd: number;
}

/** The distinct grams of a chain, in order of first use. Scoring asks again for as long as a session is in its baseline. */
export const gramsOf = memoised(1000, (chain): GramUse[] => {
  const grams = new Map<string, GramUse>();
  eachGram(chain, (gram, firstEnd) => {
    const known = grams.get(gram);
    if (known) known.uses++;
    else grams.set(gram, { gram, uses: 1, firstEnd });
  });
  return [...grams.values()];
});
