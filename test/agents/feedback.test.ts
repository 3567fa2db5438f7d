import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { AgentProject, BUG } from '../support/agent-project';
import { WITH_MODEL } from '../support/embedding-model';
import { startMockModel } from '../support/mock-model';
import { processesOf } from '../support/processes';
import { filesUnder, jsonLines, until } from '../support/scratch';

const AGENTS = ['claude', 'codex', 'gemini', 'copilot'];
const LESSON = 'there is no such script. Use `npm run test:unit` instead';
const times = (request, text) => request.split(text).length - 1;

describe('the real agent CLIs', () => {
  let model;
  before(async () => (model = await startMockModel()));
  after(() => model.close());

  it('leave logs that give the same tool chain and the same failed step', async () => {
    const shop = new AgentProject(model);
    const file = shop.path('sum.js');
    const script = [{ read: file }, { run: 'npm run test:unit' }, { edit: file, ...BUG }, { run: 'npm run test:unit' }];
    for (const [agent, extra] of [...AGENTS.map((name) => [name]), ['codex', ['-m', 'gpt-5.5']]]) {
      shop.git('checkout', 'sum.js');
      await shop.session(agent, script, { extra });
    }
    assert.deepEqual(shop.learn().skipped, []);
    const seen = shop.json('sessions').map(({ sessionId, agent, toolChain, outcome }) => {
      return [agent, toolChain.join(), shop.json('sessions', sessionId).steps.findIndex(({ isError }) => isError), outcome];
    });
    assert.deepEqual(
      seen,
      [...AGENTS, 'codex'].map((agent) => [agent, 'Read,Bash,Edit,Bash', 1, 'success']),
    );
  });

  it('count a resumed or forked Claude Code session once', async () => {
    const shop = new AgentProject(model);
    const id = '11111111-2222-4333-8444-555555555555';
    await shop.session('claude', [{ run: 'echo one' }], { extra: ['--session-id', id] });
    await shop.session('claude', [{ run: 'echo two' }], { extra: ['--resume', id] });
    await shop.session('claude', [{ read: shop.path('sum.js') }], { extra: ['--resume', id, '--fork-session'] });
    shop.learn();
    assert.deepEqual(
      shop.json('sessions').map(({ toolChain }) => toolChain.join()),
      ['Bash,Bash', 'Read'],
    );
  });

  describe('once connected', () => {
    let shop, untouched;
    const userFiles = () => filesUnder(shop.project, /^\.nightshift|^\.git\/(?!info)/);
    before(async () => {
      shop = new AgentProject(model);
      shop.write('sum.js', `${BUG.to}\n`);
      untouched = userFiles();
      shop.json('connect', ...AGENTS, '--yes');
      for (let round = 0; round < 2; round++) await shop.session('claude', [{ run: 'npm test' }, { run: 'npm run test:unit' }]);
    });

    it('learn at the end of each session, with no other step', () => assert.equal(shop.json('sessions').length, 2));

    for (const agent of AGENTS) {
      it(`${agent} is told the lesson exactly once, and the fix when it fails anyway`, async () => {
        const [first, second] = await shop.session(agent, [{ run: 'npm test' }, { run: 'npm run test:unit' }], {
          prompt: 'Run npm test, the test script',
        });
        assert.equal(times(first, LESSON), 1);
        assert.equal(times(second, LESSON), 2);
        if (agent !== 'gemini') assert.equal(times(first, 'totals are in cents'), 1);
        assert.ok(
          shop.json('sessions', shop.json('sessions').findLast((one) => one.agent === agent).sessionId).delivered.length > 0,
        );
      });
    }

    it('Claude Code can search through MCP', async () => {
      const requests = await shop.session('claude', [{ call: 'mcp__nightshift__search', input: { query: 'missing script' } }]);
      assert.equal(times(requests[1], LESSON), 2);
    });

    for (const agent of AGENTS) {
      it(`${agent} is stopped once by the guard, and its retry runs`, async () => {
        shop.json('config', 'guard', 'on');
        const run = `npm test; echo ran >> ${agent}.txt`;
        const requests = await shop.session(agent, [{ run }, { run }]);
        shop.json('config', 'guard', 'off');
        assert.match(requests[1], /Stopped once/);
        assert.equal(shop.read(`${agent}.txt`), 'ran\n');
        fs.rmSync(shop.path(`${agent}.txt`));
      });
    }

    it('get shared priors exactly once too', async () => {
      shop.json('connect', ...AGENTS, '--shared', '--yes');
      for (const agent of AGENTS) assert.equal(times((await shop.session(agent, []))[0], LESSON), 1, agent);
    });

    it('leave no process behind', () => until(() => processesOf(shop).length === 0));

    it('are disconnected byte for byte', () => {
      shop.json('disconnect', ...AGENTS);
      assert.deepEqual(userFiles(), untouched);
    });

    it('still run their tools with NightShift deleted', async () => {
      shop.json('connect', ...AGENTS, '--yes');
      for (const folder of [shop.home, shop.project]) fs.rmSync(path.join(folder, '.nightshift'), { recursive: true });
      for (const agent of AGENTS) await shop.session(agent, [{ run: `echo ${agent} >> ran.txt` }]);
      assert.deepEqual(shop.read('ran.txt').trim().split('\n'), AGENTS);
    });
  });

  it('help the librarian with a doubtful pair only when asked, and leave no session', async () => {
    const shop = new AgentProject(model, { env: WITH_MODEL });
    const texts = ['Always run the linter before committing changes.', 'Run the linter before you commit changes.'];
    shop.json('kb', 'import', shop.input(jsonLines(texts.map((text) => ({ text })))));
    model.play([], '[1]');
    const merged = async (...options) =>
      JSON.parse((await shop.start(['kb', 'consolidate', '--json', ...options]).done).stdout).merged;
    assert.deepEqual([await merged(), await merged('--model')], [0, 1]);
    assert.deepEqual(filesUnder(path.join(shop.home, '.claude/projects')), {});
  });
});
