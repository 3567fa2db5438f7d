import { risksOfNode } from '../../core/teams/coordinator';
import type { Episode } from '../../core/teams/episode';
import { qualityOfSession } from '../../core/teams/evaluator';
import { agentPerformance, type TeamPattern } from '../../core/teams/resources';
import { roleOf } from '../../core/teams/roles';
import { nodesOf, type ProblemType, type TeamNode } from '../../core/teams/team';
import { excerpt } from '../../core/text/redact';
import type { Project } from '../../storage/project';
import { digestsOf } from '../analysis';
import { visibleEntries } from '../knowledge/visible';
import { learn } from '../learn';
import { episodesOf, proposeTeam, saveEpisodes, saveVariant } from './episodes';

// The session that is reporting wrote to its log a moment ago.
const STILL_RUNNING_MS = 120_000;

export interface TeamAdvice extends TeamPattern {
  nodes: (TeamNode & { brief: string; risks: string[] })[];
}

export interface Report {
  problemType: ProblemType;
  pattern: string;
  quality?: number;
  costUsd?: number;
  met?: string[];
  unmet?: string[];
}

/** A team for the user's own agent to coordinate. */
export async function adviseTeam(project: Project, type: ProblemType, task: string): Promise<TeamAdvice> {
  const episodes = await episodesOf(project);
  const proposal = await proposeTeam(project, type, episodes);
  const [entries, performance] = [task ? visibleEntries(project) : [], agentPerformance(episodes)];
  const describe = (node: TeamNode): TeamAdvice['nodes'][number] => ({
    ...node,
    brief: roleOf(node.agent).brief,
    risks: risksOfNode(node, task, entries, performance).map(({ text }) => text),
  });
  return { ...proposal, nodes: nodesOf(proposal.pattern).map(describe) };
}

/** A modified pattern is kept as a variant of the proposal. An override enters the population when its result is reported. */
export async function chooseTeam(
  project: Project,
  type: ProblemType,
  decision: 'accept' | 'modify' | 'override',
  pattern: string | undefined,
): Promise<string> {
  const { pattern: parent } = await proposeTeam(project, type);
  const chosen = decision === 'accept' ? parent : (pattern ?? '').toLowerCase().replaceAll(' ', '');
  nodesOf(chosen);
  if (decision === 'modify') await saveVariant(project, { problem_type: type, pattern: chosen, parent });
  return chosen;
}

/** Where the reporting session's own log holds evidence, the quality is no higher than that evidence allows. */
export async function reportResult(
  project: Project,
  { problemType, pattern, quality, costUsd, met = [], unmet = [] }: Report,
): Promise<Episode> {
  const team = pattern.toLowerCase().replaceAll(' ', '');
  nodesOf(team);
  await learn(project);
  const live = (await digestsOf(project)).filter(({ endedAt }) => Date.now() - Date.parse(endedAt) < STILL_RUNNING_MS);
  const session = live.findLast(({ reportedItself }) => reportedItself) ?? (live.length === 1 ? live[0] : undefined);
  const changedNothing = session && problemType !== 'research' && !/[EWTB]/.test(session.chain);
  const evidence = changedNothing ? 1 : session ? qualityOfSession(session) : null;
  const checked = evidence === null ? (quality ?? null) : Math.min(quality ?? evidence, evidence);
  const at = new Date().toISOString();
  const episode: Episode = {
    run_id: at,
    problem_type: problemType,
    pattern_used: team,
    cost_usd: costUsd ?? null,
    quality_score: checked,
    criteria_met: met.map((text) => excerpt(text, 300)),
    criteria_unmet: unmet.map((text) => excerpt(text, 300)),
    attempts: 1,
    investor_signal: null,
    source: 'advised',
    at,
    claimed_quality: quality !== checked ? quality : undefined,
  };
  await saveEpisodes(project, [episode]);
  return episode;
}
