import { erf, mean, sampleStandardDeviation } from 'simple-statistics';

export type Interval = [low: number, high: number];

export interface Estimate {
  value: number;
  interval: Interval;
}

const Z_95 = 1.96;

/** The Wilson 95% interval, which stays honest at small counts and at rates of 0 or 1. */
export function wilsonInterval(successes: number, trials: number): Interval {
  if (trials === 0) return [0, 1];
  const centre = (successes + Z_95 ** 2 / 2) / (trials + Z_95 ** 2);
  const radius = (Z_95 * Math.sqrt((successes * (trials - successes)) / trials + Z_95 ** 2 / 4)) / (trials + Z_95 ** 2);
  return [successes === 0 ? 0 : centre - radius, successes === trials ? 1 : centre + radius];
}

export function twoSidedP(z: number): number {
  return 1 - erf(Math.abs(z) / Math.SQRT2);
}

/** Benjamini-Hochberg: p-values at or under the returned cut-off are discoveries. */
export function discoveryCutoff(pValues: number[], falseDiscoveryRate: number): number {
  const ascending = pValues.toSorted((a, b) => a - b);
  return ascending.findLast((p, rank) => p <= ((rank + 1) / ascending.length) * falseDiscoveryRate) ?? -1;
}

/** The 97.5th percentile of Student's t, by its Cornish-Fisher series; exact values below three degrees of freedom. */
function tCritical(freedom: number): number {
  return [12.71, 4.3][freedom - 1] ?? Z_95 + 2.372 / freedom + 2.823 / freedom ** 2 + 2.556 / freedom ** 3;
}

function standardError(values: number[]): number {
  return sampleStandardDeviation(values) / Math.sqrt(values.length);
}

function withRadius(value: number, radius: number): Estimate {
  return { value, interval: [value - radius, value + radius] };
}

export function estimateMean(values: number[]): Estimate | null {
  return values.length < 2 ? null : withRadius(mean(values), tCritical(values.length - 1) * standardError(values));
}

/** Welch's interval for mean(a) - mean(b), on the smaller group's degrees of freedom, which errs on the wide side. */
export function estimateDifference(a: number[], b: number[]): Estimate | null {
  const freedom = Math.min(a.length, b.length) - 1;
  return freedom < 1 ? null : withRadius(mean(a) - mean(b), tCritical(freedom) * Math.hypot(standardError(a), standardError(b)));
}
