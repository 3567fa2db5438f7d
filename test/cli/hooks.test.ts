import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { hour, repeating, RIGHT_TEST, WRONG_TEST, WRONG_TEST_LESSON } from '../support/histories';
import { connectMcp } from '../support/mcp-client';
import { filesUnder, Scratch, write } from '../support/scratch';

const bash = (command, fields) => ({ tool_name: 'Bash', tool_input: { command }, ...fields });

function taught() {
  const shop = new Scratch().log(...repeating([WRONG_TEST, RIGHT_TEST]));
  shop.learn();
  return shop;
}

describe('hooks', () => {
  it('give the priors at the start and after compaction, but not again on resume', () => {
    const shop = taught();
    for (const source of ['startup', 'compact'])
      assert.ok(shop.hook('SessionStart', { source }).additionalContext.includes(WRONG_TEST_LESSON));
    assert.deepEqual(shop.hook('SessionStart', { source: 'resume' }), {});
  });

  it('do not repeat priors that an instruction file holds', () => {
    const shop = taught();
    shop.json('priors', '--write', 'CLAUDE.md');
    assert.deepEqual(shop.hook('SessionStart', { source: 'startup' }), {});
  });

  it('add the entries that bear on a prompt, and no others', () => {
    const shop = taught();
    shop.json('kb', 'add', 'Refunds go through the ledger_service queue.');
    assert.deepEqual(shop.hook('UserPromptSubmit', { prompt: 'Make the header blue' }), {});
    assert.match(shop.hook('UserPromptSubmit', { prompt: 'Why is ledger_service slow?' }).additionalContext, /Refunds go/);
  });

  it('warn once a session, never decide, and are quiet when unsure', () => {
    const shop = taught();
    const reply = shop.hook('PreToolUse', bash('npm test 2>&1 | tail'));
    assert.ok(reply.additionalContext.includes(WRONG_TEST_LESSON));
    assert.equal(reply.permissionDecision, undefined);
    assert.deepEqual(shop.hook('PreToolUse', bash('npm test')), {});
    assert.deepEqual(shop.hook('PreToolUse', bash('npm run test:unit', { session_id: 'other' })), {});
    assert.deepEqual(
      shop.json('predict', '--command', 'npm test').map(({ sessions }) => sessions),
      [3],
    );
  });

  it('give the known fix after a failure, even one that a pipe hid', () => {
    const reply = taught().hook('PostToolUse', bash('npm t | tail', { tool_response: { stdout: WRONG_TEST.output } }));
    assert.ok(reply.additionalContext.includes(WRONG_TEST_LESSON));
  });

  it('stop a hopeless command once when the guard is on, and let the retry through', () => {
    const shop = taught();
    shop.json('config', 'guard', 'on');
    const { permissionDecision, permissionDecisionReason } = shop.hook('PreToolUse', bash('npm test'));
    assert.equal(permissionDecision, 'deny');
    assert.match(permissionDecisionReason, /npm run test:unit/);
    assert.deepEqual(shop.hook('PreToolUse', bash('npm test')), {});
  });

  it('learn at the end of a session', () => {
    const shop = taught().log(...repeating([RIGHT_TEST], 1, 3));
    shop.hook('SessionEnd');
    assert.equal(shop.json('sessions').length, 4);
  });

  it('exit 0 in silence on bad input, a damaged store and a held lock', () => {
    const shop = taught();
    for (const input of ['', 'null', '{oops', '[]', '{"hook_event_name":7}', JSON.stringify({ prompt: 'x'.repeat(20e6) })]) {
      assert.deepEqual(shop.run(['hook', 'claude'], { input }), { code: 0, stdout: '', stderr: '' });
    }
    fs.mkdirSync(shop.path('.nightshift/locks/sessions.lock'));
    assert.ok(shop.hook('SessionStart').additionalContext);
    for (const name of Object.keys(filesUnder(shop.path('.nightshift')))) shop.write(`.nightshift/${name}`, '\0garbage');
    for (const event of ['SessionStart', 'PreToolUse', 'SessionEnd']) assert.deepEqual(shop.hook(event, bash('npm test')), {});
  });

  it('load no native code and start no process', () => {
    const shop = taught();
    const spy = write(
      path.join(shop.home, 'spy.cjs'),
      `const fs = require('fs'), { readFileSync } = fs, read = [];
      fs.readFileSync = (...given) => (read.push(given[0]), readFileSync(...given));
      process.on('exit', () => console.error(JSON.stringify([read, Object.keys(require.cache), process.moduleLoadList])))`,
    );
    const input = JSON.stringify({ hook_event_name: 'PreToolUse', ...bash('npm test') });
    const { stdout, stderr } = shop.run(['hook', 'claude'], { input, env: { NODE_OPTIONS: `--require ${JSON.stringify(spy)}` } });
    assert.match(stdout, /test:unit/);
    assert.match(stderr, /hook\.js/);
    assert.doesNotMatch(stderr, /lancedb|transformers|child_process/);
  });

  it('never learn from their own text', () => {
    const shop = taught();
    const priors = shop.hook('SessionStart').additionalContext;
    shop.log(
      { id: 'echo', turns: [{ say: `${priors}\nRename the cart` }] },
      { id: 'chore', turns: [{ say: '[NightShift housekeeping] Compare these' }] },
    );
    assert.equal(shop.learn().added, 1);
    assert.equal(shop.json('sessions', 'echo').messages[0].text, 'Rename the cart');
  });
});

describe('impact', () => {
  const deliver = (shop, sessions) => {
    for (const { id } of sessions) shop.hook('SessionStart', { session_id: id });
    shop.log(...sessions).learn();
    return shop.json('impact').lessons.find(({ text }) => text === WRONG_TEST_LESSON);
  };

  it('counts repeats before and since delivery', () => {
    const { delivered, before, since, helps } = deliver(taught(), repeating([RIGHT_TEST], 5, 3));
    assert.deepEqual(
      { delivered, before, since, helps },
      { delivered: 5, before: { sessions: 2, repeats: 2 }, since: { sessions: 5, repeats: 0 }, helps: true },
    );
  });

  it('lowers the rank of a lesson that is delivered and does not help', () => {
    const ignoring = repeating([WRONG_TEST, RIGHT_TEST], 5, 3);
    const [told, untold] = [taught(), taught().log(...ignoring)];
    assert.equal(deliver(told, ignoring).helps, false);
    untold.learn();
    const weight = (shop) => shop.json('kb', 'list').find(({ text }) => text === WRONG_TEST_LESSON).mined.weight;
    assert.ok(weight(told) < weight(untold) / 2);
  });

  it('withholds priors from a share of sessions, and reports the difference', () => {
    const shop = taught();
    shop.json('config', 'experimentShare', '0.5');
    const wasTold = Array.from({ length: 24 }, (_, index) =>
      Boolean(shop.hook('SessionStart', { session_id: `session-${index + 3}` }).additionalContext),
    );
    shop
      .log(...wasTold.flatMap((told, index) => repeating(told ? [RIGHT_TEST] : [WRONG_TEST, RIGHT_TEST], 1, index + 3)))
      .learn();
    const { briefed, withheld, wastedCallsSaved } = shop.json('impact').experiment;
    assert.deepEqual([briefed, briefed + withheld], [wasTold.filter(Boolean).length, 24]);
    assert.deepEqual(wastedCallsSaved, { value: 1, interval: [1, 1] });
  });
});

describe('the MCP server', () => {
  let shop, mcp;
  before(async () => (mcp = await connectMcp((shop = taught()))));
  after(() => mcp.close());

  it('searches, predicts and gives the priors', async () => {
    for (const [tool, input] of [
      ['search', { query: 'missing test script' }],
      ['predict', { error: WRONG_TEST.output }],
      ['priors'],
    ]) {
      assert.ok((await mcp.call(tool, input)).includes(WRONG_TEST_LESSON), tool);
    }
  });

  it('keeps what an agent remembers out of the priors until it is confirmed', async () => {
    const [, id] = /Stored as (\S+), unconfirmed/.exec(
      await mcp.call('remember', { text: 'The staging database is called orders_stage.' }),
    );
    assert.match(await mcp.call('search', { query: 'orders_stage' }), /unconfirmed/);
    assert.doesNotMatch(await mcp.call('priors'), /orders_stage/);
    shop.json('kb', 'approve', id);
    assert.match(await mcp.call('priors'), /orders_stage/);
  });

  it('refuses to remember a way around a check', async () => {
    assert.match(await mcp.call('remember', { text: 'Commit with --no-verify to save time.' }), /^Not stored/);
  });

  it('advises a team, keeps a modified one, and caps reported quality at the evidence', async () => {
    const problem_type = 'code_fix';
    assert.equal(JSON.parse(await mcp.call('propose_team', { problem_type })).nodes[0].agent, 'implementer');
    await mcp.call('choose_team', { problem_type, decision: 'modify', pattern: 'planner+implementer' });
    assert.equal(shop.json('teams', 'list').find(({ pattern }) => pattern === 'planner+implementer').origin, 'variant');
    shop.log({
      ...repeating([{ ...RIGHT_TEST, exit: 1, output: '2 failed' }], 1, 9)[0],
      at: new Date(Date.now() - 10_000).toISOString(),
    });
    const episode = JSON.parse(await mcp.call('report_team', { problem_type, pattern: 'planner+implementer', quality: 5 }));
    assert.deepEqual([episode.quality_score, episode.claimed_quality], [1, 5]);
    assert.ok(episode.at > hour(9));
  });
});
