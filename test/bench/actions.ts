import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { apiOf } from '../../src/worker/api';
import { startWorker } from '../support/editor-worker';
import { hour, plantedHistory } from '../support/histories';
import { scratchFolder, until } from '../support/scratch';
import { idOf, printByStore } from './stores';
import { timeTeamRun, withSilentModel } from './team-run';
import { assertCovered, ms, timeOnce } from './timing';

const NOTE = 'Invoices are numbered by the ledger service.';
const SESSION = 'to-forget';
const CHECK = { id: 1, line: 'npm test', exitCode: 0, isAgentsTerminal: false };

/** In order, each with its arguments or a function that prepares them. */
const ACTIONS = {
  ...Object.fromEntries(
    'status overview patterns agents teams federation warnings priors doctor expectSearch extract cancel approveStore cliPlace installCli'
      .split(' ')
      .map((name) => [name, []]),
  ),
  configure: [{}],
  sessions: [{ text: 'fix' }],
  session: [SESSION],
  correct: [SESSION, { outcome: 'partial' }],
  terminalStarted: [CHECK],
  terminalEnded: [CHECK],
  add: [NOTE],
  knowledge: [{ text: 'ledger' }],
  decide: [idOf(NOTE), 'pin'],
  sharedWording: [idOf(NOTE)],
  share: [idOf(NOTE)],
  decideOnTeamLesson: async (api) => [(await api.federation()).team[0].ref, false],
  edit: [idOf(NOTE), `${NOTE} Ask it.`],
  promote: [idOf(NOTE)],
  demote: [idOf(`${NOTE} Ask it.`)],
  previewConnection: [{ gemini: 'personal' }],
  applyConnection: async (api) => [{ gemini: 'personal' }, (await api.previewConnection({ gemini: 'personal' })).id],
  exportDatabase: () => [path.join(scratchFolder(), 'all.sqlite')],
  planRun: ['Fix the cart total'],
  forget: [SESSION],
};

async function measure(store) {
  store.import([{ ...plantedHistory(1)[0], sessionId: SESSION, timestamp: hour(3990) }]);
  const { model, env } = await withSilentModel(store);
  const { child, api } = startWorker({ ...store, env });
  const isSearchReady = async () => !(await api.knowledge({ text: 'ready' })).note;
  await api.configure({});
  const cells = {};
  for (const [name, given] of Object.entries(ACTIONS)) {
    // As for a user who has the sidebar open, and pauses between actions.
    await sleep(100);
    await until(isSearchReady, 60_000);
    const args = Array.isArray(given) ? given : await given(api);
    cells[name] = ms(await timeOnce(() => api[name](...args)));
  }
  const { plan } = await api.planRun('Fix the cart total');
  const controls = { run: () => api.run(plan), inject: () => api.inject('Mind the cents'), stopRun: () => api.stopRun() };
  Object.assign(cells, await timeTeamRun(model, controls), { runDiff: ms(await timeOnce(() => api.runDiff())) });
  child.kill();
  return cells;
}

/** What the editor asks of its worker, one call for each. `consolidate` is left to the CLI's row, as it can be done only once. */
export async function actions(data) {
  const rows = await printByStore(data, "The editor's actions, round trip to its worker", 'Action', measure);
  assertCovered(Object.keys(apiOf({})), [...rows, 'consolidate']);
}
