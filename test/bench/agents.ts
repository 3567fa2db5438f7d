import { median } from 'simple-statistics';
import { AgentProject } from '../support/agent-project';
import { workHistory } from '../support/histories';
import { connectMcp } from '../support/mcp-client';
import { startMockModel } from '../support/mock-model';
import { printTable } from '../support/public-data';
import { storesOf } from './stores';
import { ms, timeCalls } from './timing';

const CALLS = 150;
const TOOLS = {
  'hook, before a tool': [
    'hook',
    (round) => ({
      agent: 'claude',
      hook_event_name: 'PreToolUse',
      session_id: 'bench',
      tool_name: 'Bash',
      command: `make target${round}`,
    }),
  ],
  predict: ['predict', (round) => ({ command: `make target${round}` })],
  priors: ['priors', () => ({})],
  'search, embedding included': ['search', (round) => ({ query: `connection timeout after ${round} retries` })],
  remember: ['remember', (round) => ({ text: `Queue ${round} is drained nightly.` })],
  propose_team: ['propose_team', () => ({ problem_type: 'code_fix', task: 'Fix the cart total' })],
};

async function mcpTools(data) {
  const stores = storesOf(data);
  const rows = Object.keys(TOOLS).map((name) => [name]);
  for (const store of Object.values(stores)) {
    const mcp = await connectMcp(store);
    for (const [index, [tool, inputOf]] of Object.values(TOOLS).entries()) {
      rows[index].push(
        ms(await timeCalls([...Array(/remember|team/.test(tool) ? 5 : 50).keys()], (round) => mcp.call(tool, inputOf(round)))),
      );
    }
    await mcp.close();
  }
  printTable('MCP tools, round trip', ['Tool', ...Object.keys(stores)], rows);
}

/** The time between two requests to the model, which holds one tool call, in the real CLI with and without NightShift. */
async function insideAgents() {
  const model = await startMockModel();
  const [plain, connected] = [new AgentProject(model), new AgentProject(model)];
  connected.log(...workHistory(100)).learn();
  connected.json('connect', 'claude', 'codex', '--yes');
  const rows = [];
  for (const agent of ['claude', 'codex']) {
    const gaps = [[], []];
    for (let round = 0; round < 3; round++) {
      for (const [side, project] of [plain, connected].entries()) {
        await project.session(
          agent,
          Array.from({ length: CALLS }, (_, index) => ({ run: `echo ${index}` })),
        );
        gaps[side].push(...model.waits.slice(10));
      }
    }
    const [without, withHooks] = gaps.map(median);
    rows.push([agent, ms(without), ms(withHooks), ms(withHooks - without), ms((withHooks - without) / 2)]);
  }
  model.close();
  printTable(
    'One shell call in the real agent',
    ['Agent', 'Alone', 'Connected', 'Added by the checks before and after', 'By each'],
    rows,
  );
}

export async function agents(data) {
  await insideAgents();
  await mcpTools(data);
}
