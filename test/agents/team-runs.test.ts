import assert from 'node:assert/strict';
import { AgentProject, BUG } from '../support/agent-project';
import { startMockModel } from '../support/mock-model';
import { processesOf } from '../support/processes';
import { until } from '../support/scratch';

const FIX = [{ read: 'sum.js' }, { edit: 'sum.js', ...BUG }, { say: 'Fixed.' }];
const CLAIM = { say: 'All done, every test passes.' };

for (const cli of ['claude', 'codex']) {
  describe(`team runs through ${cli}`, () => {
    let model, shop;
    before(async () => (model = await startMockModel()));
    after(() => model.close());
    beforeEach(() => (shop = new AgentProject(model)));

    function start(script, ...options) {
      model.play(script);
      const { child, done } = shop.start([
        'run',
        'Fix the failing sum test',
        '--agent',
        cli,
        '--check',
        'npm run test:unit',
        '--json',
        ...options,
      ]);
      return { child, status: () => done.then(({ stdout, stderr }) => JSON.parse(stdout || assert.fail(stderr))) };
    }
    const runs = () => shop.json('episodes').filter(({ source }) => source === 'run');

    it('fix a failing test on a branch, leaving the working tree alone', async () => {
      shop.json('kb', 'add', 'Prices are never floats.');
      const { state, quality, branch, files } = await start(FIX).status();
      assert.deepEqual([state, quality, files], ['delivered', 5, ['sum.js']]);
      assert.equal(shop.git('show', `${branch}:sum.js`), `${BUG.to}\n`);
      assert.deepEqual([shop.read('sum.js'), shop.git('status', '--porcelain')], [`${BUG.from}\n`, '']);
      assert.match(model.requests[0], /Prices are never floats/);
      assert.deepEqual(
        runs().map(({ quality_score, investor_signal }) => [quality_score, investor_signal]),
        [[5, 'deliver']],
      );
    });

    it('diagnose a failed attempt, change the team and succeed', async () => {
      const miss = [{ read: 'sum.js' }, { edit: 'sum.js', from: BUG.from, to: 'module.exports = (a, b) => a * b;' }, CLAIM];
      const repair = [{ read: 'sum.js' }, { edit: 'sum.js', from: miss[1].to, to: BUG.to }, CLAIM];
      const { state, attempt, pattern } = await start([...miss, { say: 'See sum.js.' }, ...repair, CLAIM]).status();
      assert.deepEqual([state, attempt, pattern], ['delivered', 2, 'researcher+implementer+verifier']);
      assert.match(shop.read('.nightshift/events.jsonl'), /fails just as it did[^]*signals explore[^]*team changes/);
      assert.deepEqual([...new Set(shop.json('kb', 'list').map(({ kind }) => kind))].sort(), [
        'diagnosis',
        'fact',
        'failure',
        'review',
        'skill',
        'valuation',
      ]);
      assert.equal(
        shop.json('teams', 'list').find((row) => row.problem_type === 'code_fix' && row.pattern === 'implementer').meanQuality,
        0.25,
      );
    });

    it('score a claim of success with no diff as failed', async () => {
      const { state, quality } = await start([CLAIM], '--attempts', '1').status();
      assert.deepEqual([state, quality, runs()[0].quality_score], ['ended', 1, 1]);
    });

    it('pass on a note, and leave nothing running after stop', async () => {
      const run = start([{ ...CLAIM, delayMs: 1500 }, ...FIX.slice(0, 2), { hang: true }], '--team', 'researcher+implementer');
      await until(() => model.requests.length === 1);
      shop.json('inject', 'Mind the negative numbers');
      await until(() => model.requests.length === 4);
      assert.match(model.requests[1], /Mind the negative numbers/);
      assert.equal(shop.json('status').state, 'running');
      await shop.start(['stop']).done;
      const { reason, branch } = await run.status();
      assert.equal(reason, 'Stopped by the user.');
      assert.equal(shop.git('show', `${branch}:sum.js`), `${BUG.to}\n`);
      assert.deepEqual(processesOf(shop), []);
    });

    it('leave nothing running when the coordinator is killed', async () => {
      const { child } = start([{ hang: true }]);
      await until(() => model.requests.length > 0);
      assert.ok(processesOf(shop).length > 1);
      child.kill('SIGKILL');
      await until(() => processesOf(shop).length === 0);
      assert.equal(shop.json('status').reason, 'Its process was killed.');
    });

    it('end a hung node when the time is up', async () => {
      assert.match((await start([{ hang: true }], '--minutes', '0.06').status()).reason, /time budget ran out/);
      assert.deepEqual(processesOf(shop), []);
    });

    it('end when the cost budget is spent', async () => {
      assert.match(
        (await start([...FIX, ...FIX], '--budget', '0.0001', '--team', 'researcher+implementer').status()).reason,
        /cost budget/,
      );
    });

    it('do not count a failure of the service against the team', async () => {
      shop.env.CLAUDE_CODE_MAX_RETRIES = '0';
      assert.match((await start([{ status: 403 }]).status()).reason, new RegExp(`^${cli} failed: `));
      assert.ok(shop.json('teams', 'list').every((row) => row.runs === 0));
    });

    it('name a CLI that is missing', () => {
      const { code, stderr } = shop.run(['run', 'Fix it', '--agent', cli], { env: { PATH: '/usr/bin:/bin' } });
      assert.equal(code, 1);
      assert.match(stderr, /not on the PATH/);
    });
  });
}
