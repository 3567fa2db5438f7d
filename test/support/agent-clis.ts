import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const AGENT_BIN = path.resolve(__dirname, '../agents/node_modules/.bin');
const KEY = 'made-up-key';

/** The whole environment of an agent under test: nothing of this machine's own gets through. */
export function agentEnvironment(home, modelUrl) {
  return {
    HOME: home,
    PATH: [AGENT_BIN, path.dirname(process.execPath), '/usr/bin', '/bin'].join(path.delimiter),
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    MOCK_API_KEY: KEY,
    GEMINI_API_KEY: KEY,
    GOOGLE_GEMINI_BASE_URL: modelUrl,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: 'gpt-4.1',
  };
}

export function configureAgents(home, project, modelUrl) {
  mkdirSync(path.join(home, '.codex'), { recursive: true });
  writeFileSync(
    path.join(home, '.codex/config.toml'),
    `model_provider = "mock"
approval_policy = "never"
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }
[model_providers.mock]
name = "mock"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
request_max_retries = 0
stream_max_retries = 0
[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
  );
  mkdirSync(path.join(home, '.gemini'), { recursive: true });
  const gemini = {
    security: { auth: { selectedType: 'gemini-api-key' } },
    general: { enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
  };
  writeFileSync(path.join(home, '.gemini/settings.json'), JSON.stringify(gemini));
}

const ARGUMENTS = {
  claude: (prompt) => [
    '-p',
    prompt,
    '--output-format',
    'stream-json',
    '--verbose',
    '--allowedTools',
    'Read,Edit,Write,Bash,Agent,mcp__nightshift',
  ],
  codex: (prompt) => ['exec', '--json', '-s', 'workspace-write', '--dangerously-bypass-hook-trust', prompt],
  gemini: (prompt) => ['-p', prompt, '-m', 'gemini-2.5-pro', '-o', 'stream-json', '--approval-mode', 'yolo'],
  copilot: (prompt) => ['-p', prompt, '--allow-all-tools', '--trust-folder', '--output-format', 'json'],
};

export async function runAgent(agent, { home, project, modelUrl, prompt, extra = [] }) {
  const child = spawn(path.join(AGENT_BIN, agent), [...ARGUMENTS[agent](prompt), ...extra], {
    cwd: project,
    env: agentEnvironment(home, modelUrl),
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: 90_000,
  });
  const [stdout, stderr, [code]] = await Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, 'close')]);
  return { code, stdout: stdout.join(''), stderr: stderr.join('') };
}
