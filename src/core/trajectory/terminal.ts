import { actionsOf, checkKindOf } from '../shell/classify';
import { parseShell } from '../shell/parse';
import { excerpt } from '../text/redact';
import type { Session, TerminalRun } from './types';

const AGENT_PROGRAMS: Record<string, string> = {
  claude: 'claude',
  'claude-code': 'claude',
  codex: 'codex',
  gemini: 'gemini',
  'gemini-cli': 'gemini',
  copilot: 'copilot',
  'cursor-agent': 'cursor',
  opencode: 'opencode',
  'opencode-ai': 'opencode',
  aider: 'aider',
  cline: 'cline',
};
const WRAPPERS = /^(?:npx|bunx|pnpx|uvx|env|time|command)$/;
/** Agents that run their commands in the editor's terminals. */
const DRIVES_TERMINALS = /^(?:copilot-chat|cline|roo|cursor)$/;
// Some logs note only when a turn began.
const LATE_MS = 30 * 60_000;

/** The agent CLI that a shell line starts, if any. */
export function agentStartedBy(line: string): string | undefined {
  for (const { program, args } of actionsOf(line)) {
    const name = WRAPPERS.test(program)
      ? (args
          .find((arg) => !/^-|=/.test(arg))
          ?.split('/')
          .at(-1)
          ?.split('@')[0] ?? '')
      : program;
    if (Object.hasOwn(AGENT_PROGRAMS, name) && !args.some((arg) => /^--(?:help|version)$/.test(arg))) return AGENT_PROGRAMS[name];
  }
  return undefined;
}

/** The check in a line that the user typed, when the exit code is that check's verdict. Nothing else of the line is kept. */
export function checkIn(line: string): string | undefined {
  const actions = actionsOf(line);
  const isAllChecks = actions.length > 0 && actions.every((action) => (checkKindOf(action) ?? 'format') !== 'format');
  return isAllChecks && !parseShell(line).masksExit ? excerpt(actions.map(({ text }) => text).join(' && '), 200) : undefined;
}

/** Gives shell steps the exit codes that their log lacks. Each terminal run settles at most one step, in order. */
export function withTerminalRuns<Joined extends Session>(session: Joined, runs: TerminalRun[]): Joined {
  if (!DRIVES_TERMINALS.test(session.agent)) return session;
  const latest = new Date(Date.parse(session.endedAt) + LATE_MS).toISOString();
  const waiting = [
    ...new Map(runs.filter(({ at }) => at >= session.timestamp && at <= latest).map((run) => [run.at, run])).values(),
  ];
  const programsOf = (line: string): string =>
    parseShell(line)
      .invocations.map(({ text }) => text)
      .join(';');
  const terminalRuns: TerminalRun[] = [];
  const steps = session.steps.map((step) => {
    const at =
      step.tool === 'Bash' && step.unsettled !== 'rejected'
        ? waiting.findIndex(({ command }) => programsOf(command) === programsOf(step.input))
        : -1;
    const [run] = at < 0 ? [] : waiting.splice(at, 1);
    if (run) terminalRuns.push(run);
    if (!run || step.exitCode !== undefined) return step;
    const isError = run.exitCode !== 0 || (step.isError && parseShell(step.input).masksExit) ? (true as const) : undefined;
    return { ...step, exitCode: run.exitCode, isError, unsettled: undefined, hidden: run.exitCode === 0 ? isError : undefined };
  });
  return terminalRuns.length > 0 ? { ...session, steps, terminalRuns } : session;
}
