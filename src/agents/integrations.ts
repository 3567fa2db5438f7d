import type { JsonPart } from './json-edit';
import { launcherPath, launcherWord, type LauncherPlace } from './launcher';

export const AGENT_LABELS = {
  claude: 'Claude Code',
  codex: 'Codex',
  copilot: 'Copilot (Chat and CLI)',
  gemini: 'Gemini CLI',
  cursor: 'Cursor',
};
export const AGENTS = Object.keys(AGENT_LABELS) as Agent[];

export type Agent = keyof typeof AGENT_LABELS;

/** What goes into each of an agent's files, by path within a checkout. A string is a block of TOML. */
export type Integration = Record<string, JsonPart[] | string>;

export const AFTER_CONNECTING: Partial<Record<Agent, string>> = {
  codex: 'Codex runs hooks only once you trust them: choose "Trust" when it next says that hooks need review.',
  copilot: 'Copilot CLI runs hooks only in a folder that you trust.',
};

const SERVER = 'nightshift';

/** Tells our entries from the user's, whatever the launcher's path was when they were written. */
export function isOurs(value: unknown, path: string[]): boolean {
  if (path.length === 2 && path[0] === 'mcpServers') return path[1] === SERVER;
  if (path[0] === 'enabledMcpjsonServers') return value === SERVER;
  const { server, command, bash, args } = (value ?? {}) as {
    server?: unknown;
    command?: unknown;
    bash?: unknown;
    args?: unknown;
  };
  return server === SERVER || /bin[\\/]nightshift(?:\.cmd)?\W+(?:hook|statusline)\b/.test([command, bash, args].join());
}

/** A hook that exits 2, or in Copilot one that is missing, blocks the agent. `|| true` rules out both. */
function commandLine(place: LauncherPlace, args: string, platform = place.platform): string {
  return platform === 'win32'
    ? `cmd /d /c "${launcherPath(place)}" ${args}`
    : `${launcherWord(place)} ${args} 2>/dev/null || true`;
}

function mcpServer(place: LauncherPlace): { command: string; args: string[] } {
  return place.platform === 'win32'
    ? { command: 'cmd', args: ['/d', '/c', launcherPath(place), 'mcp'] }
    : { command: 'sh', args: ['-c', `exec ${launcherWord(place)} mcp`] };
}

function hookGroup(event: string, hook: object, matcher?: string): JsonPart {
  return { path: ['hooks', event], append: true, value: { matcher, hooks: [hook] } };
}

/** The running MCP server answers these, so no process is started for a tool call. */
function toolHook(agent: Agent, event: string, fields: Record<string, string>): object {
  const input = {
    agent,
    hook_event_name: event,
    session_id: '${session_id}',
    cwd: '${cwd}',
    tool_name: '${tool_name}',
    ...fields,
  };
  return { type: 'mcp_tool', server: SERVER, tool: 'hook', input, timeout: 5 };
}

const INTEGRATIONS: Record<Agent, (place: LauncherPlace, hasStatusLine: boolean) => Integration> = {
  claude(place, hasStatusLine) {
    // On Windows the shell may be Git Bash or PowerShell, so none is relied on.
    const program =
      place.platform === 'win32'
        ? { command: 'cmd', args: ['/d', '/c', launcherPath(place), 'hook', 'claude'] }
        : { command: commandLine(place, 'hook claude') };
    const hook = { type: 'command', ...program, timeout: 10 };
    const call = {
      command: '${tool_input.command}',
      file_path: '${tool_input.file_path}',
      path: '${tool_input.path}',
      skill: '${tool_input.skill}',
    };
    return {
      '.claude/settings.local.json': [
        ...['SessionStart', 'SubagentStart', 'UserPromptSubmit', 'SessionEnd'].map((event) => hookGroup(event, hook)),
        hookGroup('PreToolUse', toolHook('claude', 'PreToolUse', call), 'Bash|PowerShell|Read|Edit|Grep|Glob|Skill'),
        hookGroup(
          'PostToolUse',
          toolHook('claude', 'PostToolUse', { command: call.command, output: '${tool_response.stdout}' }),
          'Bash|PowerShell',
        ),
        hookGroup('PostToolUseFailure', toolHook('claude', 'PostToolUseFailure', { ...call, error: '${error}' })),
        { path: ['enabledMcpjsonServers'], append: true, value: SERVER },
        ...(hasStatusLine
          ? []
          : [{ path: ['statusLine'], value: { type: 'command', command: commandLine(place, 'statusline') } }]),
      ],
      '.mcp.json': [{ path: ['mcpServers', SERVER], value: mcpServer(place) }],
    };
  },

  codex(place) {
    const hook = (timeout: number): object => ({ type: 'command', command: commandLine(place, 'hook codex'), timeout });
    const { command, args } = mcpServer(place);
    const call = { command: '${tool_input.command}' };
    return {
      '.codex/hooks.json': [
        hookGroup('SessionStart', hook(10)),
        hookGroup('UserPromptSubmit', hook(10)),
        hookGroup('PreToolUse', toolHook('codex', 'PreToolUse', call), 'Bash'),
        hookGroup('PostToolUse', toolHook('codex', 'PostToolUse', { ...call, output: '${tool_response}' }), 'Bash'),
        hookGroup('SessionEnd', hook(3)),
      ],
      '.codex/config.toml': `[mcp_servers.${SERVER}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}`,
    };
  },

  copilot(place) {
    const hooks = ['sessionStart', 'userPromptSubmitted', 'preToolUse', 'postToolUse', 'postToolUseFailure', 'sessionEnd'].map(
      (event): JsonPart => {
        const powershell =
          place.platform === 'win32' ? `try { ${commandLine(place, `hook copilot ${event}`)} } catch {}; exit 0` : 'exit 0';
        return {
          path: ['hooks', event],
          append: true,
          value: { type: 'command', bash: commandLine(place, `hook copilot ${event}`, 'linux'), powershell, timeoutSec: 10 },
        };
      },
    );
    return {
      '.github/hooks/nightshift.json': [{ path: ['version'], value: 1 }, ...hooks],
      '.mcp.json': [{ path: ['mcpServers', SERVER], value: mcpServer(place) }],
    };
  },

  gemini(place) {
    // Gemini counts in milliseconds, and passes on no context from before a tool runs.
    const hook = { type: 'command', name: SERVER, command: commandLine(place, 'hook gemini'), timeout: 10_000 };
    const hooks = ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool', 'SessionEnd'].map((event) =>
      hookGroup(event, hook, event === 'BeforeTool' ? 'run_shell_command' : undefined),
    );
    return { '.gemini/settings.json': [...hooks, { path: ['mcpServers', SERVER], value: mcpServer(place) }] };
  },

  cursor(place) {
    const value = { command: commandLine(place, 'hook cursor'), timeout: 10 };
    const hooks = ['sessionStart', 'postToolUse', 'postToolUseFailure', 'sessionEnd'].map((event) => ({
      path: ['hooks', event],
      append: true,
      value,
    }));
    return {
      '.cursor/hooks.json': [{ path: ['version'], value: 1 }, ...hooks],
      '.cursor/mcp.json': [{ path: ['mcpServers', SERVER], value: mcpServer(place) }],
    };
  },
};

export function integrationOf(agent: Agent, place: LauncherPlace, hasStatusLine: boolean): Integration {
  return INTEGRATIONS[agent](place, hasStatusLine);
}
