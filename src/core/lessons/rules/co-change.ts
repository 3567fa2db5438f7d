import { posix } from 'node:path';
import { getOrAdd } from '../../collections';
import { code } from '../../text/format';
import type { Rule, Seen } from '../rule';
import { isPlainName } from '../safety';

const MIN_SESSIONS = 4;
const MIN_RATIO = 0.75;
const MOST_PAIRS = 5;
// A sweeping change pairs everything with everything.
const MOST_FILES = 30;

/** Files that nearly always change together. */
export const coChange: Rule = {
  name: 'together',

  survey(history) {
    const sessionsOf = new Map<string, number[]>();
    for (const [order, { notes }] of history.entries()) {
      if (notes.edited.length <= MOST_FILES)
        for (const file of notes.edited.filter(isPlainName)) getOrAdd(sessionsOf, file, () => []).push(order);
    }
    const frequent = [...sessionsOf].filter(([, orders]) => orders.length >= MIN_SESSIONS);
    const pairs = frequent
      .filter(([file]) => !isTest(file))
      .flatMap(([file, orders]) =>
        frequent.flatMap(([partner, theirs]) => {
          const shared = orders.filter((order) => theirs.includes(order));
          // A file that most sessions change goes with everything.
          const isTelling = theirs.length <= shared.length * 2 && theirs.length < history.length * 0.8;
          const strength = shared.length ** 2 / (orders.length + theirs.length - shared.length);
          return file !== partner && shared.length >= MIN_SESSIONS && shared.length / orders.length >= MIN_RATIO && isTelling
            ? { file, partner, shared, strength }
            : [];
        }),
      );
    const taken = new Set<string>();
    const chosen = pairs
      .sort((a, b) => b.strength - a.strength)
      .filter(({ file, partner }) => !taken.has(file) && !taken.has(partner) && taken.add(file).add(partner));
    return chosen.slice(0, MOST_PAIRS).flatMap(({ file, partner, shared }) =>
      shared.flatMap((order): Seen[] => {
        const session = history[order];
        return session
          ? [{ key: `together:${[file, partner].sort().join(' ')}`, step: 0, wasted: 0, words: [file, partner], session, order }]
          : [];
      }),
    );
  },

  conclude(seen) {
    const [file = '', partner = ''] = seen[0]?.words ?? [];
    const partnerName = posix.dirname(file) === posix.dirname(partner) ? posix.basename(partner) : partner;
    const text = `A change to ${code(file)} usually needs one in ${code(partnerName)}. Check both.`;
    return { kind: 'fact', text, worth: 0.25, reliesOn: [file, partner] };
  },
};

function isTest(path: string): boolean {
  return /test|spec/i.test(posix.basename(path));
}
