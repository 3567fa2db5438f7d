import * as v from 'valibot';
import { choice, identifier, moment, numeric } from '../records';
import { excerpt } from '../text/redact';
import type { Digest } from '../trajectory/digest';
import { qualityOfSession } from './evaluator';
import { SIGNALS, type Signal } from './investor';
import { problemTypeOf, SOLO } from './roles';
import { isPattern, LARGEST_TEAM, patternOf, PROBLEM_TYPES, stagesOf, type ProblemType } from './team';

/** Starts the prompt of every node of a team run. The run leaves the episode, so its sessions leave none. */
export const NODE_MARK = '[NightShift team run]';

export interface Episode {
  run_id: string;
  problem_type: ProblemType;
  pattern_used: string;
  cost_usd: number | null;
  /** 1 to 5; null when there is no evidence, or the service failed. */
  quality_score: number | null;
  criteria_met: string[];
  criteria_unmet: string[];
  attempts: number;
  investor_signal: Signal | null;
  source: 'watched' | 'advised' | 'run' | 'reported';
  at: string;
  /** Whether each agent completed without error. */
  nodes?: { agent: string; ok: boolean }[];
  /** Teams that the run gave up on. They count for their own patterns. */
  earlier?: { pattern: string; quality: number | null }[];
  service_failure?: boolean;
  /** What the agent claimed, where the evidence said less. */
  claimed_quality?: number;
}

const criteria = v.nullish(
  v.array(
    v.pipe(
      v.string(),
      v.transform((text) => excerpt(text, 300)),
    ),
  ),
  [],
);

const patternSchema = v.pipe(
  v.string(),
  v.check(isPattern, 'should be agent types joined by +, as in researcher+implementer'),
  v.transform((pattern) => patternOf(stagesOf(pattern.toLowerCase()))),
);

export const episodeSchema = v.object({
  run_id: identifier,
  problem_type: choice(PROBLEM_TYPES),
  pattern_used: patternSchema,
  cost_usd: v.nullish(v.pipe(numeric, v.minValue(0, 'should not be negative')), null),
  quality_score: v.nullish(v.pipe(numeric, v.minValue(1, 'should be from 1 to 5'), v.maxValue(5, 'should be from 1 to 5')), null),
  criteria_met: criteria,
  criteria_unmet: criteria,
  attempts: v.nullish(v.pipe(numeric, v.integer('should be a whole number'), v.minValue(0, 'should not be negative')), 1),
  investor_signal: v.nullish(choice(SIGNALS), null),
  at: v.nullish(moment),
});

/** A watched session as an episode. Its subagents, in order, are its team. */
export function episodeOfSession(digest: Digest): Episode | undefined {
  const { sessionId, title, domain, team, costUsd, outcome, reason, endedAt, chain, reportedItself } = digest;
  if (chain.length === 0 || title.startsWith(NODE_MARK) || reportedItself) return undefined;
  const nodes = team.slice(0, LARGEST_TEAM).map(({ agent, ok }) => ({
    agent: agent
      .toLowerCase()
      .replace(/[^\w:.-]+/g, '-')
      .slice(0, 60),
    ok,
  }));
  return {
    run_id: sessionId,
    problem_type: problemTypeOf(title, domain),
    pattern_used: nodes.map(({ agent }) => agent).join('+') || SOLO,
    cost_usd: costUsd ?? null,
    quality_score: qualityOfSession(digest),
    criteria_met: outcome === 'success' ? [reason] : [],
    criteria_unmet: outcome === 'partial' || outcome === 'failed' ? [reason] : [],
    attempts: 1,
    investor_signal: null,
    source: 'watched',
    at: endedAt,
    nodes: nodes.length > 0 ? nodes : undefined,
  };
}
