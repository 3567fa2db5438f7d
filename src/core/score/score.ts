import { mean } from 'simple-statistics';
import { compareText, sumBy } from '../collections';
import { byStart, type Digest } from '../trajectory/digest';
import { Baseline } from './baseline';
import { domainAccuracy, foreignChains, memoryUtilization, patternAdherence, turnEfficiency, type Judged } from './components';
import { modesOf } from './failure-modes';
import { COMPONENTS, FLAG_BELOW, type Component, type Score, type Trend } from './types';

export const BASELINE_SESSIONS = 200;
const TREND_SESSIONS = 10;
const TREND_POINTS = 3;

/** Scores, in place, the sessions that `isDue` picks. Each is judged only against sessions that ended before it began. */
export function scoreSessions(digests: Digest[], isDue: (digest: Digest) => boolean = () => true): void {
  const due = digests.filter(isDue).sort(byStart);
  const byEnd = digests.toSorted((a, b) => compareText(a.endedAt, b.endedAt) || byStart(a, b));
  const baseline = new Baseline(BASELINE_SESSIONS);
  let next = Math.max(0, byEnd.findLastIndex(({ endedAt }) => endedAt < (due[0]?.timestamp ?? '')) + 1 - BASELINE_SESSIONS);
  for (const digest of due) {
    for (let earlier = byEnd[next]; earlier && earlier.endedAt < digest.timestamp; earlier = byEnd[++next]) baseline.add(earlier);
    digest.score = scoreOf(digest, baseline);
    digest.repeated = Math.round(
      sumBy(Object.entries(digest.mistakes), ([key, { wasted }]) => (baseline.mistakes.has(key) ? wasted : 0)),
    );
  }
}

function scoreOf(digest: Digest, baseline: Baseline): Score | undefined {
  const foreign = foreignChains(digest, baseline);
  const judged: [Component, Judged][] = [
    ['patternAdherence', patternAdherence(digest, baseline)],
    ['domainAccuracy', domainAccuracy(digest, foreign)],
    ['turnEfficiency', turnEfficiency(digest, baseline)],
    ['memoryUtilization', memoryUtilization(digest, baseline)],
  ];
  const known = judged.flatMap(([component, result]) =>
    result ? { component, ...result, points: COMPONENTS[component].points } : [],
  );
  if (known.length === 0 || digest.chain.length === 0) return undefined;
  const value = Math.round((100 * sumBy(known, ({ share, points }) => share * points)) / sumBy(known, ({ points }) => points));
  const weakest = known.reduce((worst, next) =>
    (1 - next.share) * next.points > (1 - worst.share) * worst.points ? next : worst,
  );
  const earned = judged.map(([component, result]) => [
    component,
    result ? Number((result.share * COMPONENTS[component].points).toFixed(1)) : null,
  ]);
  return {
    value,
    components: Object.fromEntries(earned) as Score['components'],
    modes: modesOf(digest, foreign !== undefined),
    usedChainsOf: foreign?.domain,
    diagnosis: value < FLAG_BELOW ? { component: weakest.component, ...weakest.explain() } : undefined,
  };
}

/** The latest ten scores against the ten before; with a short history, its two halves. */
export function trendOf(scores: number[]): Trend {
  const span = Math.min(TREND_SESSIONS, Math.floor(scores.length / 2));
  if (span < 3) return 'flat';
  const change = mean(scores.slice(-span)) - mean(scores.slice(-2 * span, -span));
  return change >= TREND_POINTS ? 'up' : change <= -TREND_POINTS ? 'down' : 'flat';
}
