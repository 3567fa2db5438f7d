import { median } from 'simple-statistics';
import { AgentProject } from '../support/agent-project';
import { workHistory } from '../support/histories';
import { connectMcp } from '../support/mcp-client';
import { startMockModel } from '../support/mock-model';
import { printTable } from '../support/public-data';
import { printByStore } from './stores';
import { assertCovered, ms, timeCalls, timeOnce } from './timing';

const CALLS = 150;
const team = { problem_type: 'code_fix' };
/** Each tool's rounds, and its input in one of them. */
const TOOLS = {
  hook: [
    50,
    (round) => ({
      agent: 'claude',
      hook_event_name: 'PreToolUse',
      session_id: 'bench',
      tool_name: 'Bash',
      command: `make target${round}`,
    }),
  ],
  predict: [50, (round) => ({ command: `make target${round}` })],
  priors: [50, () => ({})],
  search: [50, (round) => ({ query: `connection timeout after ${round} retries` })],
  remember: [5, (round) => ({ text: `Queue ${round} is drained nightly.` })],
  propose_team: [5, () => ({ ...team, task: 'Fix the cart total' })],
  choose_team: [5, () => ({ ...team, decision: 'accept' })],
  report_team: [5, () => ({ ...team, pattern: 'implementer', quality: 4 })],
};

async function mcpTools(store) {
  let mcp;
  store.json('learn');
  const cells = { 'Starting the server': ms(await timeOnce(async () => (mcp = await connectMcp(store)))) };
  for (const [tool, [rounds, inputOf]] of Object.entries(TOOLS))
    cells[tool] = ms(await timeCalls([...Array(rounds).keys()], (round) => mcp.call(tool, inputOf(round))));
  assertCovered(
    (await mcp.client.listTools()).tools.map(({ name }) => name),
    Object.keys(cells),
  );
  await mcp.close();
  return cells;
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
  await printByStore(data, 'MCP tools, round trip', 'Tool', mcpTools);
}
