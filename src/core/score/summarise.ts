import { mean } from 'simple-statistics';
import { groupBy, mostCommon, sumBy } from '../collections';
import { encodeChain } from '../patterns/chains';
import type { PatternCounts } from '../patterns/counts';
import type { Pattern } from '../patterns/pattern';
import type { Digest } from '../trajectory/digest';
import { DOMAINS } from '../trajectory/types';
import { reportModes } from './failure-modes';
import { trendOf } from './score';
import { EMPTY_SUMMARY, type Summary } from './summary';

const RECENT = 20;
const MIN_RATED_TO_MENTION = 5;

export function summarise(recent: Digest[], counts: PatternCounts, patterns: Pattern[]): Summary {
  const scored = recent.flatMap(({ score, ...digest }) => (score ? { ...digest, score } : []));
  const values = scored.map(({ score }) => score.value);
  const latest = scored.at(-1);
  const likelyDomain =
    mostCommon(
      recent
        .slice(-RECENT)
        .reverse()
        .map(({ domain }) => domain),
    ) ?? EMPTY_SUMMARY.likelyDomain;
  const averages = [...groupBy(scored, ({ domain }) => domain)].map(([domain, own]) => ({
    domain,
    average: mean(own.slice(-RECENT).map(({ score }) => score.value)),
  }));
  const flagged = scored.slice(-RECENT).findLast(({ score }) => score.diagnosis)?.score;
  const notable = patterns.filter(({ foldedUnder, rated }) => !foldedUnder && rated >= MIN_RATED_TO_MENTION);
  const likely = notable.filter(({ domain }) => domain === likelyDomain);
  const used = notable.filter(({ domain, chain }) => domain === latest?.domain && latest.chain.includes(encodeChain(chain)));
  const isLow = ({ effect, evidence, successRate, rateWithout }: Pattern): boolean =>
    effect === 'hurts' && (evidence === 'supported' || (successRate ?? 0) < (rateWithout ?? 0));
  return {
    sessions: sumBy(Object.values(counts), ({ sessions }) => sessions),
    sessionsByDomain: Object.fromEntries(
      DOMAINS.flatMap((domain) => (counts[domain] ? [[domain, counts[domain].sessions]] : [])),
    ),
    calls: sumBy(recent, ({ chain }) => chain.length),
    repeatedCalls: sumBy(recent, ({ repeated }) => repeated ?? 0),
    latest: latest && {
      sessionId: latest.sessionId,
      domain: latest.domain,
      endedAt: latest.endedAt,
      score: latest.score,
      pattern: used.find(({ effect }) => effect === 'helps') ?? used[0],
    },
    trend: trendOf(values),
    average: values.length > 0 ? Math.round(mean(values.slice(-RECENT))) : null,
    likelyDomain,
    weakestDomain: averages.sort((a, b) => a.average - b.average)[0]?.domain,
    lastDiagnosis: flagged?.diagnosis && { ...flagged.diagnosis, score: flagged.value },
    best: likely.filter(({ effect }) => effect === 'helps').slice(0, 3),
    worst: likely
      .filter(isLow)
      .sort((a, b) => Number(b.evidence === 'supported') - Number(a.evidence === 'supported') || b.occurrences - a.occurrences)
      .slice(0, 2),
    modes: reportModes(recent, patterns),
  };
}
