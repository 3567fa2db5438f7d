import { getOrAdd, sumBy } from '../collections';
import { gramsOf } from '../patterns/chains';
import { MIN_OCCURRENCES } from '../patterns/pattern';
import type { Digest } from '../trajectory/digest';
import { DOMAINS, type Domain } from '../trajectory/types';

export interface ChainRecord {
  occurrences: number;
  rated: number;
  succeeded: number;
}

export interface DomainRecord extends ChainRecord {
  sessions: number;
  chains: Map<string, ChainRecord>;
  /** The chains that occur often enough to have a rate. */
  listed: Map<string, ChainRecord>;
  /** Oldest first. */
  successes: { turns: number; size: number }[];
}

const emptyChain = (): ChainRecord => ({ occurrences: 0, rated: 0, succeeded: 0 });
const emptyDomain = (): DomainRecord => ({ ...emptyChain(), sessions: 0, chains: new Map(), listed: new Map(), successes: [] });

/** Running totals over a sliding window of earlier sessions. */
export class Baseline {
  private readonly sessions: Digest[] = [];
  readonly domains = Object.fromEntries(DOMAINS.map((domain) => [domain, emptyDomain()])) as Record<Domain, DomainRecord>;
  /** In how many sessions each mistake was made. */
  readonly mistakes = new Map<string, { sessions: number; scope?: string }>();

  constructor(private readonly size: number) {}

  add(digest: Digest): void {
    this.sessions.push(digest);
    this.apply(digest, 1);
    const oldest = this.sessions.length > this.size ? this.sessions.shift() : undefined;
    if (oldest) this.apply(oldest, -1);
  }

  private apply(digest: Digest, sign: 1 | -1): void {
    const { domain, chain, vouched, outcome, turns, mistakes } = digest;
    const record = this.domains[domain];
    const rate = (target: ChainRecord): void => {
      if (outcome !== 'unknown') target.rated += sign;
      if (outcome === 'success') target.succeeded += sign;
    };
    record.sessions += sign;
    rate(record);
    if (outcome === 'success' && turns > 0) {
      if (sign > 0) record.successes.push({ turns, size: sizeOfChange(digest) });
      else record.successes.shift();
    }
    for (const { gram, uses, firstEnd } of gramsOf(chain)) {
      const own = getOrAdd(record.chains, gram, emptyChain);
      own.occurrences += sign * uses;
      record.occurrences += sign * uses;
      if (firstEnd < vouched) rate(own);
      if (own.occurrences >= MIN_OCCURRENCES) record.listed.set(gram, own);
      else record.listed.delete(gram);
      if (own.occurrences === 0) record.chains.delete(gram);
    }
    for (const [key, { scope }] of Object.entries(mistakes)) {
      const known = getOrAdd(this.mistakes, key, () => ({ sessions: 0, scope }));
      if (sign > 0) known.scope = scope;
      if ((known.sessions += sign) === 0) this.mistakes.delete(key);
    }
  }
}

/** Sessions that changed about as many files get the same number. */
export function sizeOfChange(digest: Digest): number {
  return Math.ceil(Math.log2((filesEdited(digest) ?? 0) + 1));
}

export function filesEdited({ edits }: Digest): number | undefined {
  return edits && sumBy(Object.values(edits), (count) => count);
}
