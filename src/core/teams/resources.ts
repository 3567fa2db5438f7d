import { mean } from 'simple-statistics';
import { compareText, getOrAdd, groupBy, sumBy, unique } from '../collections';
import { hashOf } from '../hash';
import type { Episode } from './episode';
import { roleOf, SEED_PATTERNS } from './roles';
import { patternOf, stagesOf, type ProblemType } from './team';

const GOOD_QUALITY = 4;
const MUTATIONS_A_SUCCESS = 2;
const MOST_MUTATIONS = 4;
const RUNS_A_MUTATION_TRIAL = 5;
// A pattern that keeps ending with no evidence would otherwise stay untried, and first in line, for ever.
const UNRATED_TRIES = 2;

export interface Variant {
  problem_type: ProblemType;
  pattern: string;
  parent: string;
}

export interface TeamPattern {
  problem_type: ProblemType;
  pattern: string;
  origin: 'seed' | 'variant' | 'mutation' | 'used';
  parent?: string;
  /** Rated runs. */
  runs: number;
  meanQuality: number | null;
  bonus: number | null;
  ucb: number | null;
}

export interface AgentPerformance {
  agent: string;
  perf_runs: number;
  perf_successes: number;
  perf_avg_quality: number | null;
}

interface Arm extends Pick<TeamPattern, 'origin' | 'parent'> {
  rewards: number[];
  tries: number;
  hasSpawned?: boolean;
}

/** The team patterns of one problem type. All of it follows from the episodes, so replaying them gives the same population. */
export class AgentResources {
  private readonly arms = new Map<string, Arm>();
  private runsSinceMutationTrial = Infinity;

  constructor(
    private readonly type: ProblemType,
    episodes: Episode[],
    variants: Variant[] = [],
  ) {
    for (const pattern of SEED_PATTERNS[type]) this.arm(pattern, 'seed');
    for (const { pattern, parent } of variants.filter(({ problem_type }) => problem_type === type))
      this.arm(pattern, 'variant', parent);
    for (const episode of episodes) {
      if (episode.problem_type !== type || episode.service_failure) continue;
      for (const { pattern, quality } of episode.earlier ?? []) this.record(pattern, quality);
      this.record(episode.pattern_used, episode.quality_score);
    }
  }

  record(pattern: string, quality: number | null): void {
    const arm = this.arm(pattern, 'used');
    this.runsSinceMutationTrial = arm.origin === 'mutation' && arm.rewards.length === 0 ? 1 : this.runsSinceMutationTrial + 1;
    arm.tries++;
    if (quality === null) return;
    arm.rewards.push((quality - 1) / 4);
    if (quality < GOOD_QUALITY || arm.hasSpawned) return;
    arm.hasSpawned = true;
    const room = MOST_MUTATIONS - [...this.arms.values()].filter(({ origin }) => origin === 'mutation').length;
    const fresh = mutationsOf(pattern, this.type).filter((mutation) => !this.arms.has(mutation));
    for (const mutation of fresh.slice(0, Math.max(0, Math.min(room, MUTATIONS_A_SUCCESS))))
      this.arm(mutation, 'mutation', pattern);
  }

  patterns(): TeamPattern[] {
    const total = sumBy(this.arms.values(), ({ rewards }) => rewards.length);
    return [...this.arms].map(([pattern, { origin, parent, rewards }]) => {
      const [meanQuality, bonus] =
        rewards.length > 0 ? [mean(rewards), Math.sqrt((2 * Math.log(total)) / rewards.length)] : [null, null];
      return {
        problem_type: this.type,
        pattern,
        origin,
        parent,
        runs: rewards.length,
        meanQuality,
        bonus,
        ucb: meanQuality === null ? null : meanQuality + bonus,
      };
    });
  }

  /** UCB1, with untried patterns first. `except` names teams that have just failed the task at hand. */
  propose(except: string[] = []): TeamPattern | undefined {
    const candidates = this.patterns().filter(({ pattern }) => !except.includes(pattern));
    const untried = candidates.filter(({ pattern, ucb }) => ucb === null && (this.arms.get(pattern)?.tries ?? 0) < UNRATED_TRIES);
    const tried = candidates
      .filter(({ ucb }) => ucb !== null)
      .sort((a, b) => (b.ucb ?? 0) - (a.ucb ?? 0) || compareText(a.pattern, b.pattern));
    const mayTryMutation = this.runsSinceMutationTrial >= RUNS_A_MUTATION_TRIAL;
    return (
      untried.find(({ origin }) => origin !== 'mutation') ??
      (mayTryMutation ? untried[0] : undefined) ??
      tried[0] ??
      candidates.find(({ origin }) => origin !== 'mutation')
    );
  }

  private arm(pattern: string, origin: Arm['origin'], parent?: string): Arm {
    return getOrAdd(this.arms, pattern, () => ({ origin, parent, rewards: [], tries: 0 }));
  }
}

/** Teams one step away: an agent added, dropped or replaced. The order is arbitrary but fixed. */
function mutationsOf(pattern: string, type: ProblemType): string[] {
  const stages = stagesOf(pattern);
  const has = (agent: string): boolean => stages.flat().includes(agent);
  const candidates = [
    ...['researcher', 'planner'].filter((agent) => !has(agent)).map((agent) => [[agent], ...stages]),
    ...['verifier', 'reviewer'].filter((agent) => !has(agent)).map((agent) => [...stages, [agent]]),
    ...stages.map((_, at) => stages.toSpliced(at, 1)),
    ...stages.flatMap(([agent = ''], at) =>
      has(roleOf(agent).standIn) ? [] : [stages.toSpliced(at, 1, [roleOf(agent).standIn])],
    ),
  ];
  const canDoTheWork = (team: string[][]): boolean =>
    team.length > 0 && team.length <= 4 && (type === 'research' || team.flat().some((agent) => roleOf(agent).writes));
  return unique(candidates.filter(canDoTheWork).map(patternOf)).sort((a, b) =>
    compareText(hashOf(a + pattern), hashOf(b + pattern)),
  );
}

export function agentPerformance(episodes: Episode[]): AgentPerformance[] {
  const turns = episodes
    .filter(({ service_failure }) => !service_failure)
    .flatMap(({ nodes, pattern_used, quality_score }) => {
      // A report names only the team, and so tells of no errors.
      return (
        nodes ??
        stagesOf(pattern_used)
          .flat()
          .map((agent) => ({ agent, ok: true }))
      ).map((node) => ({ ...node, quality: quality_score }));
    });
  const rows = [...groupBy(turns, ({ agent }) => agent)].map(([agent, own]) => {
    const qualities = own.flatMap(({ quality }) => quality ?? []);
    return {
      agent,
      perf_runs: own.length,
      perf_successes: own.filter(({ ok }) => ok).length,
      perf_avg_quality: qualities.length > 0 ? mean(qualities) : null,
    };
  });
  return rows.sort((a, b) => b.perf_runs - a.perf_runs || compareText(a.agent, b.agent));
}
