import { totalOf, type Strata, type TaskRun } from './counts';

/** Successes beyond those expected among sessions with the chain, and the variance of that excess. Both add up over projects. */
export interface Excess {
  excess: number;
  variance: number;
}

// The normal approximation needs a few sessions on each side.
const MIN_SESSIONS_A_SIDE = 5;

/**
 * The Cochran-Mantel-Haenszel comparison of sessions with a chain against the rest of `population`.
 * Runs of one task are not independent, so the larger of the plain and the task-clustered variance is taken.
 */
export function compareWithin(population: Strata, withChain: Strata, repeatedTasks: TaskRun[][], gram: string): Excess {
  const exposed = totalOf(withChain)[0];
  if (Math.min(exposed, totalOf(population)[0] - exposed) < MIN_SESSIONS_A_SIDE) return { excess: 0, variance: 0 };
  let [excess, plain, clustered] = [0, 0, 0];
  for (const [stratum, [n, wins]] of Object.entries(withChain)) {
    const [size = 0, allWins = 0] = population[stratum] ?? [];
    if (size < 2) continue;
    const [share, rate] = [n / size, allWins / size];
    excess += wins - n * rate;
    plain += (n * (1 - share) * rate * (1 - rate) * size) / (size - 1);
    const squares = (sessions: number, successes: number): number =>
      successes * (1 - rate) ** 2 + (sessions - successes) * rate ** 2;
    clustered += (1 - share) ** 2 * squares(n, wins) + share ** 2 * squares(size - n, allWins - wins);
  }
  // So far every session was its own cluster. Runs of one task add the products of their residuals.
  for (const runs of repeatedTasks) {
    let sum = 0;
    for (const { stratum, succeeded, chain } of runs) {
      const [size = 0, allWins = 0] = population[stratum] ?? [];
      const residual =
        size < 2
          ? 0
          : (Number(chain.includes(gram)) - (withChain[stratum]?.[0] ?? 0) / size) * (Number(succeeded) - allWins / size);
      sum += residual;
      clustered -= residual ** 2;
    }
    clustered += sum ** 2;
  }
  return { excess, variance: Math.max(plain, clustered) };
}

export function zOf({ excess, variance }: Excess): number {
  return variance > 1e-9 ? excess / Math.sqrt(variance) : 0;
}
