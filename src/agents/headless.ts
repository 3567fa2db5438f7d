import { UserError } from '../core/errors';
import { excerpt } from '../core/text/redact';
import { runProgram, type Ended, type Launch } from './child-process';
import { findProgram } from './detect';

const HEADLESS_CLIS = ['claude', 'codex'] as const;
/** Codex reports tokens but no cost, so its budget is kept at this rate, which is on the high side. */
export const ASSUMED_USD_A_MILLION_TOKENS = 10;

export type HeadlessCli = (typeof HEADLESS_CLIS)[number];

export interface Job extends Launch {
  budgetUsd: number;
  /** `none` is for housekeeping: no tools, and no session log. */
  access: 'none' | 'read' | 'write';
  /** Claude Code permission rules that the user granted. */
  allowed?: string[];
}

export interface Outcome {
  /** `service`: the CLI or its API failed, which says nothing about the team. */
  status: 'done' | 'error' | 'budget' | 'service';
  report: string;
  costUsd: number | null;
  /** What counts against the budget. */
  chargedUsd: number;
}

export function chooseCli(env: Launch['env'], wanted?: HeadlessCli): HeadlessCli {
  const found = (wanted ? [wanted] : HEADLESS_CLIS).find((cli) => findProgram(cli, env));
  if (!found)
    throw new UserError(
      `${wanted ? `\`${wanted}\` is not` : 'Neither `claude` nor `codex` is'} on the PATH. Install it and log in, then try again.`,
    );
  return found;
}

/** One prompt through the user's own agent CLI. The prompt goes in on standard input, so no shell ever sees it. */
export async function runHeadless(cli: HeadlessCli, job: Job): Promise<Outcome> {
  const ended = await runProgram(
    findProgram(cli, job.env) ?? cli,
    cli === 'claude' ? claudeArguments(job) : codexArguments(job),
    job,
  );
  const events = ended.stdout.split('\n').flatMap((line): Event[] => {
    try {
      return line.startsWith('{') ? [JSON.parse(line) as Event] : [];
    } catch {
      return [];
    }
  });
  const outcome = cli === 'claude' ? claudeOutcome(events, ended) : codexOutcome(events, ended);
  return { ...outcome, report: excerpt(outcome.report, 3000) };
}

interface Event {
  type?: string;
  subtype?: string;
  is_error?: boolean;
  result?: string;
  total_cost_usd?: number;
  item?: { type?: string; text?: string };
  usage?: { input_tokens?: number; cached_input_tokens?: number; output_tokens?: number };
  error?: { message?: string };
}

function claudeArguments({ access, budgetUsd, allowed = [] }: Job): string[] {
  const always = ['-p', '--output-format', 'json', '--max-budget-usd', Math.max(budgetUsd, 0.001).toFixed(3)];
  if (access === 'none') return [...always, '--model', 'haiku', '--safe-mode', '--no-session-persistence', '--tools', ''];
  const mode =
    access === 'write'
      ? ['--permission-mode', 'acceptEdits']
      : ['--permission-mode', 'dontAsk', '--disallowedTools', 'Edit,Write,NotebookEdit'];
  return [...always, ...mode, ...(allowed.length > 0 ? ['--allowedTools', ...allowed] : [])];
}

function codexArguments({ access }: Job): string[] {
  const housekeeping = access === 'none' ? ['--ephemeral', '--skip-git-repo-check', '--disable', 'shell_tool'] : [];
  return ['exec', '--json', '-s', access === 'write' ? 'workspace-write' : 'read-only', ...housekeeping, '-'];
}

function claudeOutcome(events: Event[], { stderr, stdout }: Ended): Outcome {
  const result = events.findLast(({ type }) => type === 'result');
  const cost = { costUsd: result?.total_cost_usd ?? null, chargedUsd: result?.total_cost_usd ?? 0 };
  if (!result) return { status: 'service', report: (stderr || stdout).trim().slice(-600), ...cost };
  if (result.subtype === 'error_max_budget_usd') return { status: 'budget', report: 'The budget is spent.', ...cost };
  // An API failure, or a missing login, comes as subtype "success" with the error flag.
  return {
    status: !result.is_error ? 'done' : result.subtype === 'success' ? 'service' : 'error',
    report: result.result ?? result.subtype ?? '',
    ...cost,
  };
}

function codexOutcome(events: Event[], { stderr, exitCode }: Ended): Outcome {
  const {
    input_tokens = 0,
    cached_input_tokens = 0,
    output_tokens = 0,
  } = events.findLast(({ type }) => type === 'turn.completed')?.usage ?? {};
  const cost = {
    costUsd: null,
    chargedUsd: ((input_tokens - cached_input_tokens + output_tokens) * ASSUMED_USD_A_MILLION_TOKENS) / 1e6,
  };
  if (exitCode !== 0)
    return {
      status: 'service',
      report: events.findLast(({ type }) => type === 'turn.failed')?.error?.message ?? stderr.trim().slice(-600),
      ...cost,
    };
  return { status: 'done', report: events.findLast(({ item }) => item?.type === 'agent_message')?.item?.text ?? '', ...cost };
}
