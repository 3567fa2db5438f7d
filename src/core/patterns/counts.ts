import type { Digest } from '../trajectory/digest';
import type { Domain } from '../trajectory/types';
import { eachGram } from './chains';

/** Sessions with a known outcome, and how many of them succeeded. */
export type Cell = [rated: number, succeeded: number];
export type Strata = Record<string, Cell>;

export interface ChainCounts {
  occurrences: number;
  sessions: number;
  /** Occurrences that a check followed, and how many of those checks passed. */
  checks: Cell;
  strata: Strata;
}

/** A run of a task that may have been run more than once. */
export interface TaskRun {
  task: string;
  stratum: string;
  succeeded: boolean;
  chain: string;
}

export interface DomainCounts {
  sessions: number;
  strata: Strata;
  chains: Record<string, ChainCounts>;
  taskRuns: TaskRun[];
}

/** All that the pattern test needs. Counts only add up, so old sessions need not be looked at again. */
export type PatternCounts = Partial<Record<Domain, DomainCounts>>;

export function addToCounts(
  counts: PatternCounts,
  { domain, agent, model, task, outcome, chain, vouched, checks }: Digest,
): void {
  const own = (counts[domain] ??= { sessions: 0, strata: {}, chains: {}, taskRuns: [] });
  const isRated = outcome !== 'unknown';
  const succeeded = outcome === 'success';
  // Longer sessions hold more chains and fail more often, so only sessions of like length are compared.
  const stratum = `${agent}|${model ?? ''}|${Math.floor(Math.log2(vouched + 1) * 1.5)}`;
  const count = (strata: Strata): void => addToCell((strata[stratum] ??= [0, 0]), succeeded);
  own.sessions++;
  if (isRated) count(own.strata);
  if (isRated && task) own.taskRuns.push({ task, stratum, succeeded, chain: chain.slice(0, vouched) });

  const seen = new Set<string>();
  let nextCheck = -1;
  eachGram(chain, (gram, end) => {
    const entry = (own.chains[gram] ??= { occurrences: 0, sessions: 0, checks: [0, 0], strata: {} });
    entry.occurrences++;
    while (nextCheck < end || checks[nextCheck] === '.') nextCheck++;
    if (nextCheck < checks.length) addToCell(entry.checks, checks[nextCheck] === '+');
    if (seen.has(gram)) return;
    seen.add(gram);
    entry.sessions++;
    if (isRated && end < vouched) count(entry.strata);
  });
}

function addToCell(cell: Cell, succeeded: boolean): void {
  cell[0]++;
  if (succeeded) cell[1]++;
}

export function totalOf(strata: Strata): Cell {
  return Object.values(strata).reduce<Cell>((total, [rated, succeeded]) => [total[0] + rated, total[1] + succeeded], [0, 0]);
}
