import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { ASSUMED_USD_A_MILLION_TOKENS, chooseCli, type HeadlessCli } from '../../agents/headless';
import { headOf } from '../../agents/worktree';
import { UsageError, UserError } from '../../core/errors';
import { problemTypeOf } from '../../core/teams/roles';
import type { Budget, RunPlan } from '../../core/teams/run-status';
import { nodesOf, patternOfNodes, type ProblemType, type TeamNode } from '../../core/teams/team';
import { counted } from '../../core/text/format';
import { domainOfRequest, isInquiry } from '../../core/trajectory/domain';
import type { Project } from '../../storage/project';
import { readIfThere } from '../../storage/record-folder';
import { inertStore, storeState } from '../../storage/trust';
import { readInputFile } from '../input-file';
import { rankedLessons } from '../knowledge/visible';
import { proposeTeam } from './episodes';

const DEFAULT_BUDGET: Budget = { usd: 2, minutes: 30, attempts: 3 };

export interface RunRequest {
  task: string;
  type?: ProblemType;
  /** A pattern, or the path of a JSON file that lists nodes. */
  team?: string;
  cli?: HeadlessCli;
  checks?: string[];
  setup?: string;
  allow?: string[];
  budget?: Partial<Budget>;
}

const name = v.pipe(v.string(), v.regex(/^[\w:.-]{1,60}$/, 'should be a short name'));
const nodeSchema = v.object({ id: name, agent: name, after: v.optional(v.array(v.string()), []) });

/** Everything about a run that the user should see before it starts. It changes nothing. */
export async function planRun(
  project: Project,
  { task, type, team, cli, checks = [], setup, allow = [], budget = {} }: RunRequest,
): Promise<RunPlan> {
  if (!task.trim()) throw new UsageError('The task is empty.');
  if (storeState(project) === 'foreign') throw inertStore(project);
  const problemType = type ?? problemTypeOf(task, isInquiry(task) ? 'research' : domainOfRequest(task));
  const { pattern: proposed } = await proposeTeam(project, problemType);
  const nodes = team?.toLowerCase().endsWith('.json') ? nodesInFile(team) : nodesOf((team ?? proposed).toLowerCase());
  const pattern = patternOfNodes(nodes);
  headOf(project.checkout);
  const chosenChecks = checks.length > 0 ? checks : usualChecks(project);
  return {
    ...{ task, problemType, team: nodes, pattern, setup, checks: chosenChecks },
    proposed: pattern === proposed ? undefined : proposed,
    cli: chooseCli(project.env, cli),
    allowed: [...chosenChecks.map((check) => `Bash(${check})`), ...allow],
    budget: {
      usd: budget.usd ?? DEFAULT_BUDGET.usd,
      minutes: budget.minutes ?? DEFAULT_BUDGET.minutes,
      attempts: budget.attempts ?? DEFAULT_BUDGET.attempts,
    },
  };
}

function nodesInFile(path: string): TeamNode[] {
  const { records, skipped } = readInputFile(path, nodeSchema);
  if (skipped[0]) throw new UserError(`${path}: ${skipped[0].reason}`);
  return records.map(({ value }) => value);
}

/** The commands that sessions have shown to work, or else the test command that the project's files imply. */
function usualChecks(project: Project): string[] {
  const learned = rankedLessons(project).flatMap(({ status, tier, mined }) => {
    const isCheck = status === 'active' && tier === 'local' && /^check:(?:test|lint|typecheck)$/.test(mined?.key ?? '');
    return isCheck && mined?.replacement ? mined.replacement.replaceAll(' <path>', '') : [];
  });
  if (learned.length > 0) return learned;
  if (/"test":\s*"(?!echo )/.test(readIfThere(join(project.checkout, 'package.json')) ?? '')) return ['npm test'];
  const byFile = { 'Cargo.toml': 'cargo test', 'go.mod': 'go test ./...', 'pytest.ini': 'pytest', 'pom.xml': 'mvn -q test' };
  return Object.entries(byFile).flatMap(([file, command]) => (existsSync(join(project.checkout, file)) ? command : []));
}

export function describePlan({ problemType, pattern, proposed, cli, checks, setup, allowed, budget }: RunPlan): string {
  const access =
    cli === 'claude'
      ? `edit files in the worktree, and use ${allowed.join(', ') || 'nothing more'}`
      : "work in the worktree, inside Codex's sandbox";
  const rate =
    cli === 'codex'
      ? ` (Codex reports no cost, so tokens count at $${ASSUMED_USD_A_MILLION_TOKENS} a million, checked after each node)`
      : '';
  return [
    `Team:    ${pattern} for ${problemType}${proposed ? `, in place of the proposed ${proposed}` : ''}, through ${cli}`,
    `Budget:  $${budget.usd.toFixed(2)}${rate}, ${counted(budget.minutes, 'minute')}, ${counted(budget.attempts, 'attempt')}`,
    `Checks:  ${checks.join('; ') || 'none found, so the result cannot be rated'}${setup ? ` (after: ${setup})` : ''}`,
    `Access:  beyond your own agent settings, agents may ${access}`,
    'Result:  a new branch from your last commit; your working tree is not touched',
  ].join('\n');
}
