import { compareText, groupBy } from '../collections';
import { discoveryCutoff, twoSidedP, wilsonInterval } from '../statistics';
import { DOMAINS, type Domain } from '../trajectory/types';
import { decodeChain } from './chains';
import { totalOf, type DomainCounts, type PatternCounts } from './counts';
import { MIN_OCCURRENCES, type Pattern } from './pattern';
import { compareWithin, zOf, type Excess } from './significance';

export const FALSE_DISCOVERY_RATE = 0.1;
// A 4-gram stands alone only if it beats its 3-gram at the 1% level.
const ADDS_AN_EFFECT = 2.58;

export function rateOf([trials, successes]: [number, number]): number | null {
  return trials === 0 ? null : successes / trials;
}

/** Every chain with enough occurrences, best evidence first. */
export function extractPatterns(counts: PatternCounts): Pattern[] {
  const patterns = DOMAINS.flatMap((domain) => (counts[domain] ? patternsOf(domain, counts[domain]) : []));
  const cutoff = discoveryCutoff(
    patterns.filter(({ variance }) => variance > 0).map(({ z }) => twoSidedP(z)),
    FALSE_DISCOVERY_RATE,
  );
  for (const pattern of patterns) if (pattern.variance > 0 && twoSidedP(pattern.z) <= cutoff) pattern.evidence = 'supported';
  const supported = new Set(
    patterns.filter(({ evidence }) => evidence === 'supported').map(({ domain, chain }) => `${domain} ${chain.join()}`),
  );
  for (const pattern of patterns) {
    // A finding must not disappear under a 3-gram that shows nothing.
    if (pattern.evidence === 'supported' && !supported.has(`${pattern.domain} ${pattern.foldedUnder?.join()}`))
      pattern.foldedUnder = undefined;
  }
  return patterns.sort(byRank);
}

export function byRank(a: Pattern, b: Pattern): number {
  return (
    compareText(a.evidence, b.evidence) ||
    Number(a.foldedUnder !== undefined) - Number(b.foldedUnder !== undefined) ||
    Math.abs(b.z) - Math.abs(a.z) ||
    b.occurrences - a.occurrences ||
    compareText(`${a.domain}${a.chain.join()}`, `${b.domain}${b.chain.join()}`)
  );
}

function patternsOf(domain: Domain, { strata, chains, taskRuns }: DomainCounts): Pattern[] {
  const repeatedTasks = [...groupBy(taskRuns, ({ task }) => task).values()].filter((runs) => runs.length > 1);
  const [allRated, allSucceeded] = totalOf(strata);
  const listed = Object.entries(chains).filter(([, { occurrences }]) => occurrences >= MIN_OCCURRENCES);
  const tests = new Map(listed.map(([gram, own]) => [gram, rounded(compareWithin(strata, own.strata, repeatedTasks, gram))]));
  const strength = (gram: string): number => Math.abs(zOf(tests.get(gram) ?? { excess: 0, variance: 0 }));

  function parentOf(gram: string): string | undefined {
    const [parent = ''] = [gram.slice(0, 3), gram.slice(1)].sort((a, b) => strength(b) - strength(a));
    const withParent = repeatedTasks.map((runs) => runs.filter(({ chain }) => chain.includes(parent)));
    const added = zOf(compareWithin(chains[parent]?.strata ?? {}, chains[gram]?.strata ?? {}, withParent, gram));
    return Math.abs(added) >= ADDS_AN_EFFECT ? undefined : parent;
  }

  return listed.map(([gram, { occurrences, sessions, checks, strata: own }]): Pattern => {
    const test = tests.get(gram) ?? { excess: 0, variance: 0 };
    const [rated, succeeded] = totalOf(own);
    const [successRate, rateWithout] = [rateOf([rated, succeeded]), rateOf([allRated - rated, allSucceeded - succeeded])];
    const z = zOf(test);
    const parent = gram.length === 4 ? parentOf(gram) : undefined;
    return {
      domain,
      chain: decodeChain(gram),
      occurrences,
      sessions,
      rated,
      successRate,
      rateWithout,
      interval: wilsonInterval(succeeded, rated),
      checkPassRate: rateOf(checks),
      z,
      ...test,
      evidence: 'tentative',
      effect: (z || (successRate ?? 0) - (rateWithout ?? successRate ?? 0)) >= 0 ? 'helps' : 'hurts',
      foldedUnder: parent === undefined ? undefined : decodeChain(parent),
    };
  });
}

/** Sums of floats differ in their last digits with the order of addition; the table must not. */
function rounded({ excess, variance }: Excess): Excess {
  return { excess: Number(excess.toFixed(6)) + 0, variance: Number(variance.toFixed(6)) };
}
