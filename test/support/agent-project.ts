import { agentEnvironment, configureAgents, runAgent } from './agent-clis';
import { Scratch } from './scratch';

export const BUG = { from: 'module.exports = (a, b) => a - b;', to: 'module.exports = (a, b) => a + b;' };

/** A small repository with one failing test, in which the real agent CLIs work against `model`. */
export class AgentProject extends Scratch {
  constructor(model, options = {}) {
    super(options);
    this.model = model;
    Object.assign(this.env, agentEnvironment(this.home, model.url));
    configureAgents(this.home, this.project, model.url);
    this.write('package.json', JSON.stringify({ scripts: { 'test:unit': 'node check.js' } }));
    this.write('sum.js', `${BUG.from}\n`);
    this.write(
      'check.js',
      "const ok = require('./sum')(2, 3) === 5;\nconsole.log(ok ? '1 passed' : '1 failed');\nprocess.exitCode = ok ? 0 : 1;\n",
    );
    this.write('AGENTS.md', 'House rule: totals are in cents.\n');
    this.commit();
  }

  /** One session in which the model takes these actions. Returns the requests that it was sent. */
  async session(agent, actions, { prompt = 'Fix the bug in sum', extra } = {}) {
    this.model.play(actions);
    const result = await runAgent(agent, { home: this.home, project: this.project, modelUrl: this.model.url, prompt, extra });
    if (result.code !== 0) throw new Error(`${agent} ended with ${result.code}: ${result.stderr}\n${result.stdout.slice(-2000)}`);
    return [...this.model.requests];
  }
}
