import { agentEnvironment, configureAgents } from '../support/agent-clis';
import { startMockModel } from '../support/mock-model';
import { until } from '../support/scratch';
import { ms, timeOnce } from './timing';

/** The store's environment, in which the real agent CLIs talk to a model that never answers. */
export async function withSilentModel(store) {
  const model = await startMockModel();
  configureAgents(store.home, store.project, model.url);
  store.git('commit', '-q', '--allow-empty', '-m', 'start');
  return { model, env: { ...store.env, ...agentEnvironment(store.home, model.url) } };
}

/** Times the three controls of one team run, given in order by their row's name. */
export async function timeTeamRun(model, controls) {
  const [[runName, run], ...others] = Object.entries(controls);
  let ended;
  model.play([{ hang: true }]);
  const cells = {};
  cells[`${runName}, until its agent asks the model`] = ms(
    await timeOnce(() => ((ended = run()), until(() => model.requests.length > 0))),
  );
  for (const [name, control] of others) cells[name] = ms(await timeOnce(control));
  await ended;
  model.close();
  return cells;
}
