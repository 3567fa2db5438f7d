import { groupBy, sumBy } from '../core/collections';
import { doesNotHelp } from '../core/lessons/mine';
import { estimateDifference, estimateMean, wilsonInterval, type Estimate } from '../core/statistics';
import type { Digest } from '../core/trajectory/digest';
import type { Comparison, ImpactReport } from '../protocol/reports';
import type { Project } from '../storage/project';
import { readSettings } from '../storage/settings';
import { digestsOf } from './analysis';
import { rankedLessons } from './knowledge/visible';

export async function impactOf(project: Project): Promise<ImpactReport> {
  const digests = await digestsOf(project);
  const wastedIn = (arm: Digest['arm']): number[] => digests.filter((digest) => digest.arm === arm).map(({ wasted }) => wasted);
  const [briefed, withheld] = [wastedIn('briefed'), wastedIn('withheld')];
  return {
    lessons: rankedLessons(project).flatMap(({ id, text, mined }) => {
      const impact = mined?.impact ?? {
        delivered: digests.filter(({ delivered }) => delivered?.includes(id)).length,
        before: { sessions: 0, repeats: 0 },
        since: { sessions: 0, repeats: 0 },
      };
      const isJudged = impact.since.sessions >= 5 && impact.before.repeats + impact.since.repeats > 0;
      return impact.delivered > 0 ? { id, text, ...impact, helps: isJudged ? !doesNotHelp(impact) : null } : [];
    }),
    experiment: {
      share: readSettings(project).experimentShare,
      briefed: briefed.length,
      withheld: withheld.length,
      wastedCallsSaved: estimateDifference(withheld, briefed),
    },
  };
}

/** Agents and models get different tasks, so this describes; it does not rank. */
export function compareAgents(digests: Digest[]): Comparison[] {
  const meanOf = (own: Digest[], valueOf: (digest: Digest) => number | undefined): Estimate | null => {
    const estimate = estimateMean(own.flatMap((digest) => valueOf(digest) ?? []));
    return estimate && { ...estimate, interval: [Math.max(0, estimate.interval[0]), estimate.interval[1]] };
  };
  const rows = [...groupBy(digests, ({ agent, model }) => `${agent} ${model}`).values()].map((own): Comparison => {
    const rated = sumBy(own, ({ outcome }) => Number(outcome !== 'unknown'));
    const succeeded = sumBy(own, ({ outcome }) => Number(outcome === 'success'));
    return {
      agent: own[0]?.agent ?? '',
      model: own[0]?.model ?? null,
      sessions: own.length,
      success: rated > 0 ? { value: succeeded / rated, interval: wilsonInterval(succeeded, rated) } : null,
      wastedCalls: meanOf(own, ({ wasted }) => wasted),
      tokens: meanOf(own, ({ usage }) => usage && usage.input + usage.output),
      costUsd: meanOf(own, ({ costUsd }) => costUsd),
    };
  });
  return rows.sort((a, b) => b.sessions - a.sessions);
}
