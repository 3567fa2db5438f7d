import type { Command } from 'commander';
import type { TeamPattern } from '../../core/teams/resources';
import type { RunStatus } from '../../core/teams/run-status';
import { PROBLEM_TYPES, type ProblemType } from '../../core/teams/team';
import { counted } from '../../core/text/format';
import { action, collect, done, oneOf, positiveNumber, wholeNumber, type Output } from '../action';
import { confirm, describeSkipped, table, warn } from '../output';

interface RunOptions {
  type?: ProblemType;
  team?: string;
  agent?: 'claude' | 'codex';
  check?: string[];
  setup?: string;
  allow?: string[];
  budget?: number;
  minutes?: number;
  attempts?: number;
  dryRun?: boolean;
  yes?: boolean;
}

const episodes = (): Promise<typeof import('../../engine/teams/episodes')> => import('../../engine/teams/episodes');
const control = (): Promise<typeof import('../../engine/teams/control')> => import('../../engine/teams/control');

export function addTeamCommands(program: Command): void {
  const teams = program.command('teams').description('see which teams of agents suit which problems');
  teams
    .command('list')
    .description('list team patterns with their UCB1 scores')
    .action(
      action(async ({ project }) => {
        const { teamPatterns, episodesOf } = await episodes();
        const patterns = teamPatterns(project, await episodesOf(project));
        return { json: patterns, text: patternTable(patterns) };
      }),
    );
  teams
    .command('propose')
    .description('propose a team')
    .argument('<type>', PROBLEM_TYPES.join(', '), oneOf(PROBLEM_TYPES))
    .action(
      action(async ({ project, args: [type = ''] }) => {
        const proposal = await (await episodes()).proposeTeam(project, oneOf(PROBLEM_TYPES)(type));
        return { json: proposal, text: patternTable([proposal]) };
      }),
    );
  teams
    .command('report <file>')
    .description('add episodes: one object, an array or JSON Lines')
    .action(
      action(async ({ project, args: [file = ''] }) => {
        const result = await (await episodes()).reportEpisodes(project, file);
        return done(`${counted(result.episodes, 'episode')}, ${result.added} new.${describeSkipped(result.skipped)}`, result);
      }),
    );
  teams
    .command('agents')
    .description("show each agent type's record")
    .action(
      action(async ({ project }) => {
        const rows = (await import('../../core/teams/resources')).agentPerformance(await (await episodes()).episodesOf(project));
        return {
          json: rows,
          text: table(
            ['Agent', 'Runs', 'Without error', 'Quality'],
            rows.map((row) => [row.agent, row.perf_runs, row.perf_successes, row.perf_avg_quality?.toFixed(1)]),
            'No episodes yet.',
          ),
        };
      }),
    );

  program
    .command('episodes')
    .description('list the episodes')
    .action(
      action(async ({ project }) => {
        const all = await (await episodes()).episodesOf(project);
        const rows = all.map((one) => [
          one.at.slice(0, 16).replace('T', ' '),
          one.source,
          one.problem_type,
          one.quality_score,
          one.cost_usd?.toFixed(2),
          one.pattern_used,
        ]);
        return {
          json: all,
          text: () => table(['When', 'Source', 'Problem', 'Quality', 'Cost', 'Team'], rows, 'No episodes yet.'),
        };
      }),
    );

  program
    .command('run <task>')
    .description('have a team of headless agents do a task on a branch of its own')
    .option('--type <type>', PROBLEM_TYPES.join(', '), oneOf(PROBLEM_TYPES))
    .option('--team <pattern>', 'a team such as researcher+implementer, or a JSON file of nodes')
    .option('--agent <cli>', 'claude or codex', oneOf(['claude', 'codex']))
    .option('--check <command>', 'a check that the work must pass (repeatable)', collect)
    .option('--setup <command>', 'run once in the fresh worktree, such as "npm ci"')
    .option('--allow <rule>', 'a further Claude Code permission rule (repeatable)', collect)
    .option('--budget <usd>', 'the most to spend (default: 2)', positiveNumber)
    .option('--minutes <n>', 'the longest to run (default: 30)', positiveNumber)
    .option('--attempts <n>', 'the most attempts (default: 3)', wholeNumber)
    .option('--dry-run', 'show the plan and stop')
    .option('--yes', 'start without asking')
    .addHelpText(
      'after',
      '\nExample:\n  nightshift run "Fix the failing date test" --setup "npm ci" --check "npm test" --budget 1',
    )
    .action(
      action<RunOptions>(async ({ project, args: [task = ''], options }) => {
        const { planRun, describePlan } = await import('../../engine/teams/plan');
        const { type, team, agent: cli, check: checks, setup, allow, budget: usd, minutes, attempts } = options;
        const plan = await planRun(project, { task, type, team, cli, checks, setup, allow, budget: { usd, minutes, attempts } });
        if (options.dryRun) return { json: plan, text: describePlan(plan) };
        warn(describePlan(plan));
        if (process.stdin.isTTY && !options.yes && !(await confirm('Start?'))) return done('Not started.', { state: 'idle' });
        const interruption = new AbortController();
        for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort());
        const status = await (
          await import('../../engine/teams/run')
        ).executeRun(project, plan, { signal: interruption.signal, onEvent: ({ text }) => warn(text) });
        return { ...statusOutput(status), failed: status.state !== 'delivered' };
      }),
    );

  program
    .command('status')
    .description('show the running team run, or the last one')
    .action(action(async ({ project }) => statusOutput((await control()).runStatus(project))));
  program
    .command('inject <text...>')
    .description('send a note to the nodes that have yet to start')
    .action(action(async ({ project, args }) => ((await control()).injectNote(project, args.join(' ')), done('Sent.'))));
  program
    .command('stop')
    .description('end the team run, keeping its work')
    .action(action(async ({ project }) => statusOutput(await (await control()).stopRun(project))));
}

function patternTable(patterns: TeamPattern[]): string {
  const rows = patterns.map(({ problem_type, runs, meanQuality, bonus, ucb, pattern, origin }) => [
    problem_type,
    runs,
    meanQuality?.toFixed(2),
    bonus?.toFixed(2),
    ucb?.toFixed(2),
    origin,
    pattern,
  ]);
  return table(['Problem', 'Runs', 'Mean', 'Bonus', 'UCB1', 'Origin', 'Team'], rows);
}

function statusOutput(status: RunStatus | undefined): Output {
  if (!status) return done('No team run so far.', { state: 'idle' });
  const {
    state,
    reason = '',
    attempt,
    budget,
    spentUsd,
    quality,
    nodes,
    base = '',
    branch,
    files,
    problemType,
    report = '',
  } = status;
  const lines = [
    `${state}: attempt ${attempt} of ${budget.attempts}, $${spentUsd.toFixed(2)} of $${budget.usd.toFixed(2)}, quality ${quality ?? 'not rated'}. ${reason}`.trim(),
    nodes.map((node) => `${node.id} (${node.state})`).join(' → '),
    problemType === 'research' && report,
    branch &&
      state !== 'running' &&
      `${counted(files.length, 'file')} changed. Review with: git diff ${base.slice(0, 10)} ${branch}`,
  ];
  return { json: status, text: lines.filter(Boolean).join('\n') };
}
