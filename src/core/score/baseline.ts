import { getOrAdd, sumBy } from '../collections';
import { eachGram } from '../patterns/chains';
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
}

const emptyChain = (): ChainRecord => ({ occurrences: 0, rated: 0, succeeded: 0 });

/** Running totals over a sliding window of earlier sessions. */
export class Baseline {
  readonly sessions: Digest[] = [];
  readonly domains = Object.fromEntries(
    DOMAINS.map((domain) => [domain, { ...emptyChain(), sessions: 0, chains: new Map() }]),
  ) as Record<Domain, DomainRecord>;
  /** In how many sessions each mistake was made. */
  readonly mistakes = new Map<string, { sessions: number; scope?: string }>();

  constructor(private readonly size: number) {}

  add(digest: Digest): void {
    this.sessions.push(digest);
    this.apply(digest, 1);
    const oldest = this.sessions.length > this.size ? this.sessions.shift() : undefined;
    if (oldest) this.apply(oldest, -1);
  }

  private apply({ domain, chain, vouched, outcome, mistakes }: Digest, sign: 1 | -1): void {
    const record = this.domains[domain];
    const rate = (target: ChainRecord): void => {
      if (outcome !== 'unknown') target.rated += sign;
      if (outcome === 'success') target.succeeded += sign;
    };
    record.sessions += sign;
    rate(record);
    const seen = new Set<string>();
    eachGram(chain, (gram, end) => {
      const own = getOrAdd(record.chains, gram, emptyChain);
      own.occurrences += sign;
      record.occurrences += sign;
      if (end < vouched && !seen.has(gram)) rate(own);
      seen.add(gram);
    });
    for (const gram of sign < 0 ? seen : []) if (record.chains.get(gram)?.occurrences === 0) record.chains.delete(gram);
    for (const [key, { scope }] of Object.entries(mistakes)) {
      const known = getOrAdd(this.mistakes, key, () => ({ sessions: 0, scope }));
      if (sign > 0) known.scope = scope;
      if ((known.sessions += sign) === 0) this.mistakes.delete(key);
    }
  }
}

export function filesEdited({ edits }: Digest): number | undefined {
  return edits && sumBy(Object.values(edits), (count) => count);
}
