import { medianSorted } from 'simple-statistics';
import { sumBy } from '../collections';
import { decodeChain, formatChain, gramsOf } from '../patterns/chains';
import { counted, percent } from '../text/format';
import type { Digest } from '../trajectory/digest';
import { DOMAINS, type Domain } from '../trajectory/types';
import { filesEdited, sizeOfChange, type Baseline } from './baseline';
import type { Diagnosis } from './types';

/** A component's share of its points, and the words for a diagnosis. Undefined stands for "no evidence". */
export type Judged = { share: number; explain(): Omit<Diagnosis, 'component'> } | undefined;

const MIN_RATED = 10;
// A chain's rate is pulled toward the domain's as if by this many average sessions.
const PRIOR_SESSIONS = 10;
// A chain this far below the best earns nothing.
const WORTHLESS_GAP = 0.35;
const MIN_COMPARABLE = 5;

/** Each use of a listed chain earns by how close its shrunken success rate is to that of the domain's best chain. */
export function patternAdherence({ domain, chain }: Digest, baseline: Baseline): Judged {
  const { rated, succeeded, listed } = baseline.domains[domain];
  if (rated < MIN_RATED) return undefined;
  const rateOf = (gram: string): number | undefined => {
    const own = listed.get(gram);
    return own && (own.succeeded + (PRIOR_SESSIONS * succeeded) / rated) / (own.rated + PRIOR_SESSIONS);
  };
  let best = { gram: '', rate: 0 };
  for (const gram of listed.keys()) {
    const rate = rateOf(gram) ?? -1;
    if (rate > best.rate || (rate === best.rate && gram < best.gram)) best = { gram, rate };
  }
  const gaps = new Map<string, number>();
  let uses = 0;
  for (const use of gramsOf(chain)) {
    const rate = rateOf(use.gram);
    if (rate === undefined) continue;
    uses += use.uses;
    gaps.set(use.gram, use.uses * Math.min(1, (best.rate - rate) / WORTHLESS_GAP));
  }
  if (uses === 0 || best.gram === '') return undefined;
  const describe = (gram: string): string => `${formatChain(decodeChain(gram))} (${percent(rateOf(gram) ?? null)} success)`;
  return {
    share: 1 - sumBy(gaps.values(), (gap) => gap) / uses,
    explain: () => ({
      did: `It leaned on ${describe([...gaps].sort((a, b) => b[1] - a[1])[0]?.[0] ?? '')}.`,
      better: `Earlier sessions did best with ${describe(best.gram)}; that is an observation, not a proven cause.`,
    }),
  };
}

/** Work in one domain often needs some of another: code comes with docs and configuration. */
const FITS: Record<Domain, Partial<Record<Domain, number>>> = {
  'code-development': { 'code-development': 1, 'data-ops': 0.8, infrastructure: 0.8, 'content-creation': 0.5 },
  'content-creation': { 'content-creation': 1 },
  'data-ops': { 'data-ops': 1, 'code-development': 0.9, infrastructure: 0.5, 'content-creation': 0.5 },
  infrastructure: { infrastructure: 1, 'code-development': 0.7, 'data-ops': 0.5, 'content-creation': 0.5 },
  research: { 'content-creation': 1 },
};

/** The domain whose chains the session used, if they are far more typical of it than of the domain that was asked. */
export function foreignChains({ domain, chain }: Digest, { domains }: Baseline): { domain: Domain; share: number } | undefined {
  const frequency = (of: Domain, gram: string): number =>
    ((domains[of].chains.get(gram)?.occurrences ?? 0) + 0.5) / (domains[of].occurrences + 50);
  if (domains[domain].sessions < MIN_COMPARABLE || chain.length < 5) return undefined;
  const candidates = DOMAINS.filter((other) => other !== domain && domains[other].sessions >= MIN_COMPARABLE).map((other) => {
    let [foreign, total] = [0, 0];
    for (const { gram, uses } of gramsOf(chain)) {
      total += uses;
      const isListed = (domains[other].chains.get(gram)?.occurrences ?? 0) >= MIN_COMPARABLE;
      if (isListed && frequency(other, gram) > 4 * frequency(domain, gram)) foreign += uses;
    }
    return { domain: other, share: foreign / total };
  });
  return candidates.sort((a, b) => b.share - a.share).find(({ share }) => share > 0.5);
}

export function domainAccuracy(digest: Digest, foreign: ReturnType<typeof foreignChains>): Judged {
  const { domain, chain, edits } = digest;
  if (chain.length === 0) return undefined;
  const files = Object.entries(edits ?? {}) as [Domain, number][];
  const total = filesEdited(digest) ?? 0;
  const changed = edits ? total > 0 : /[EW]/.test(chain);
  let fit =
    domain === 'research' ? Number(!changed) : changed || (domain !== 'content-creation' && chain.includes('B')) ? 1 : 0.4;
  // One edit that fits shows that the request was understood; the rest only counts by its share.
  if (total > 0) fit = Math.min(1, (1.5 * sumBy(files, ([of, count]) => (FITS[domain][of] ?? 0) * count)) / total);
  if (total > 0 && domain !== 'research' && !edits?.[domain])
    fit = Math.min(fit, Math.max(...files.map(([of]) => FITS[domain][of] ?? 0)));
  const work = changed
    ? `it edited ${files.map(([of, count]) => counted(count, `${of} file`)).join(' and ') || 'files'}`
    : 'it changed nothing';
  return {
    share: Math.min(fit, 1 - (foreign?.share ?? 0)),
    explain: () => ({
      did: `The request was ${domain}, but ${foreign ? `${percent(foreign.share)} of its chains are typical of ${foreign.domain}` : work}.`,
      better: 'Settle what kind of work is wanted before starting, and ask before going beyond it.',
    }),
  };
}

/** Against earlier successes in the domain that changed about as many files. */
export function turnEfficiency(digest: Digest, { domains }: Baseline): Judged {
  const { domain, outcome, turns, wasted, unusedSearches, chain, checks } = digest;
  const { successes } = domains[domain];
  const size = sizeOfChange(digest);
  const alike = successes.filter((session) => session.size === size);
  const peers = alike.length >= MIN_COMPARABLE ? alike : successes;
  const stoppedShort = outcome === 'unknown' && domain !== 'research' && (!/[EW]/.test(chain) || /-\.*$/.test(checks));
  if (turns === 0 || peers.length < MIN_COMPARABLE) return undefined;
  if (outcome === 'failed' || stoppedShort) {
    return {
      share: 0,
      explain: () => ({
        did: `It stopped after ${counted(turns, 'call')} without getting there.`,
        better: 'Carry on until a check confirms the change, or say what blocks it.',
      }),
    };
  }
  const usual = medianSorted([...Float64Array.from(peers, (session) => session.turns).sort()]);
  const lost = Math.min(turns, wasted + unusedSearches);
  return {
    share: Math.min(1, usual / turns) * (1 - lost / turns) * (outcome === 'partial' ? 0.5 : 1),
    explain: () => ({
      did: `It took ${counted(turns, 'call')}, ${lost} of them lost to failures and unused searches${outcome === 'partial' ? ', and did not finish' : ''}.`,
      better: `Similar work here succeeds in about ${counted(Math.round(usual), 'call')}.`,
    }),
  };
}

/** A mistake is a known lesson once two earlier sessions made it; it applies when this session did the same kind of thing. */
export function memoryUtilization({ mistakes, scopes, hadInstructions }: Digest, baseline: Baseline): Judged {
  let [applied, heeded] = [0, 0];
  const repeated: string[] = [];
  for (const [key, { sessions, scope }] of baseline.mistakes) {
    const isRepeat = Object.hasOwn(mistakes, key);
    if (sessions < 2 || (!isRepeat && !scopes.includes(scope ?? ''))) continue;
    // Frequent mistakes weigh more, or avoiding many rare ones would hide them.
    applied += sessions;
    if (isRepeat) repeated.push(key);
    else heeded += sessions;
  }
  const parts = [
    ...(applied > 0 ? [heeded / applied, heeded / applied] : []),
    ...(hadInstructions === undefined ? [] : [Number(hadInstructions)]),
  ];
  if (parts.length === 0) return undefined;
  return {
    share: sumBy(parts, (part) => part) / parts.length,
    explain: () =>
      repeated.length > 0
        ? {
            did: `It repeated ${counted(repeated.length, 'mistake')} that earlier sessions had already made.`,
            better: "Follow the project's lessons from the first call.",
          }
        : { did: 'No instruction file was loaded.', better: 'Connect the agent, or add a CLAUDE.md or AGENTS.md.' },
  };
}
