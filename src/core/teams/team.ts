import { unique } from '../collections';
import { UserError } from '../errors';

export const PROBLEM_TYPES = ['code_fix', 'feature', 'refactor', 'test', 'docs', 'data', 'infra', 'research'] as const;
export const LARGEST_TEAM = 12;

export type ProblemType = (typeof PROBLEM_TYPES)[number];

export interface TeamNode {
  id: string;
  /** The agent type, such as `researcher`. */
  agent: string;
  /** The ids of the nodes that it depends on. */
  after: string[];
}

/** In a pattern, `+` parts the stages, and `|` the agents within a stage, which do not depend on each other. */
export function stagesOf(pattern: string): string[][] {
  return pattern.split('+').map((stage) => stage.split('|').map((agent) => agent.trim()));
}

export function patternOf(stages: string[][]): string {
  return stages.map((stage) => stage.join('|')).join('+');
}

export function isPattern(pattern: string): boolean {
  const agents = stagesOf(pattern).flat();
  return agents.length <= LARGEST_TEAM && agents.every((agent) => /^[\w:.-]{1,60}$/.test(agent));
}

export function nodesOf(pattern: string): TeamNode[] {
  if (!isPattern(pattern))
    throw new UserError(
      `"${pattern}" is not a team. Write up to ${LARGEST_TEAM} agent types as in researcher+implementer+verifier.`,
    );
  const nodes: TeamNode[] = [];
  let previous: string[] = [];
  for (const stage of stagesOf(pattern)) {
    const after = previous;
    previous = stage.map((agent) => {
      const taken = nodes.filter((node) => node.agent === agent).length;
      nodes.push({ id: taken === 0 ? agent : `${agent}-${taken + 1}`, agent, after });
      return nodes.at(-1)?.id ?? agent;
    });
  }
  return nodes;
}

/** The nodes in stages, each after all that it depends on. */
export function inDependencyOrder(nodes: TeamNode[]): TeamNode[][] {
  const ids = unique(nodes.map(({ id }) => id));
  const unknown = nodes.flatMap(({ after }) => after).find((id) => !ids.includes(id));
  if (nodes.length === 0 || nodes.length > LARGEST_TEAM) throw new UserError(`A team has 1 to ${LARGEST_TEAM} nodes.`);
  if (ids.length < nodes.length) throw new UserError('Two nodes of the team have the same id.');
  if (unknown !== undefined) throw new UserError(`The team depends on "${unknown}", which is not one of its nodes.`);
  const stages: TeamNode[][] = [];
  for (let waiting = nodes; waiting.length > 0;) {
    const ready = waiting.filter(({ after }) => after.every((id) => !waiting.some((node) => node.id === id)));
    if (ready.length === 0)
      throw new UserError(`The team is cyclic: ${waiting.map(({ id }) => id).join(', ')} wait for each other.`);
    stages.push(ready);
    waiting = waiting.filter((node) => !ready.includes(node));
  }
  return stages;
}

export function patternOfNodes(nodes: TeamNode[]): string {
  return patternOf(inDependencyOrder(nodes).map((stage) => stage.map(({ agent }) => agent)));
}
