import assert from 'node:assert/strict';
import fs from 'node:fs';
import { hour, plantedHistory, repeating, RIGHT_TEST, workHistory, WRONG_TEST, WRONG_TEST_LESSON } from '../support/histories';
import { Scratch } from '../support/scratch';

describe('patterns, score and priors', () => {
  it('supports a planted chain, ranks it first and advises it', () => {
    const shop = new Scratch();
    shop.import(plantedHistory(300));
    const [{ chain, evidence, effect, successRate, interval }] = shop.json('patterns');
    assert.deepEqual([chain, evidence, effect], [['Edit', 'Read', 'Bash'], 'supported', 'helps']);
    assert.ok(interval[0] < successRate && successRate < interval[1]);
    assert.match(shop.json('priors').text, /Prefer Edit→Read→Bash: \d\d% of \d+ sessions/);
    assert.match(shop.json('score').failureModes[1].advice, /Read the edited file again/);
  });

  it('marks chains as unproven where outcomes are chance, and can leave them out', () => {
    const shop = new Scratch();
    shop.import(plantedHistory(300, { rates: [0.7, 0.7] }));
    assert.ok(shop.json('patterns').every(({ evidence }) => evidence === 'tentative'));
    assert.doesNotMatch(shop.json('priors').text, /Prefer|Avoid/);
    assert.match(shop.json('priors').text, /Unproven: /);
    assert.equal(shop.json('score').failureModes[1].advice, undefined);
    assert.match(
      shop.run(['statusline']).stdout,
      /^\[SIS v0\.1\] Score: \d+\/100 [↑↓→] \| Domain: code-dev \| Pattern: \S+ \(\d+%\?\) \| Flag: [a-z ]+\n$/,
    );
    shop.json('config', 'tentativePatterns', 'off');
    assert.doesNotMatch(shop.json('priors').text, /Unproven/);
  });

  it('never changes a score because of a later session', () => {
    const shop = new Scratch().log(...workHistory(30));
    shop.learn();
    const scores = shop.json('sessions').map(({ score }) => score);
    shop.log(...workHistory(30, { seed: 2, first: 30 })).learn();
    assert.deepEqual(
      shop
        .json('sessions')
        .slice(0, 30)
        .map(({ score }) => score),
      scores,
    );
  });

  it('flags a session that gives up, and says what dropped', () => {
    const quitter = { id: 'quitter', at: hour(99), turns: [{ say: 'Fix the bug in the cart' }, WRONG_TEST, WRONG_TEST] };
    const shop = new Scratch().log(...workHistory(30), quitter);
    shop.learn();
    const { score, components, diagnosis } = shop.json('score');
    assert.ok(score < 60);
    assert.deepEqual([components.turnEfficiency, components.patternAdherence], [0, null]);
    assert.match(diagnosis.did, /stopped after 2 calls/);
    assert.match(shop.json('priors').text, /Last flagged session/);
  });

  it('says that it knows nothing in an empty project', () => {
    const shop = new Scratch();
    assert.deepEqual(
      [shop.json('score').score, shop.json('patterns'), shop.json('lessons'), shop.json('priors').text],
      [null, [], [], ''],
    );
    assert.equal(fs.existsSync(shop.path('.nightshift')), false);
  });

  it('keeps the priors within 2,800 characters', () => {
    const shop = new Scratch().log(...workHistory(30));
    shop.learn();
    for (let index = 0; index < 12; index++) shop.json('kb', 'add', `Rule ${index}: ${'keep the ledger balanced, '.repeat(12)}`);
    const { text, tokens } = shop.json('priors');
    assert.ok(text.length > 2400 && text.length <= 2800 && tokens <= 700);
  });

  it('rewrites only its own section of CLAUDE.md, and keeps earlier lessons', () => {
    const shop = new Scratch().log(...repeating([WRONG_TEST, RIGHT_TEST]));
    shop.learn();
    const own = Buffer.from('# Caf\xe9\r\n\r\nUse tabs.  \r\n', 'latin1');
    shop.write('CLAUDE.md', own);
    shop.json('priors', '--write', 'CLAUDE.md');
    fs.appendFileSync(shop.path('CLAUDE.md'), 'My last word');
    shop.json('kb', 'add', 'Prices are in cents.');
    shop.json('priors', '--write', 'CLAUDE.md');
    const text = shop.read('CLAUDE.md');
    assert.deepEqual(fs.readFileSync(shop.path('CLAUDE.md')).subarray(0, own.length), own);
    assert.ok(text.endsWith('My last word') && text.includes(WRONG_TEST_LESSON) && text.includes('Prices are in cents.'));
    assert.equal(text.split('## Session Priors').length, 2);
    assert.doesNotMatch(text, /[^\r]\n/);
  });

  it('compares agents and models with intervals', () => {
    const shop = new Scratch().log(...workHistory(12).map((session, index) => ({ ...session, model: `model-${index % 2}` })));
    shop.learn();
    const groups = shop.json('compare');
    assert.deepEqual(
      groups.map(({ model, sessions }) => [model, sessions]),
      [
        ['model-0', 6],
        ['model-1', 6],
      ],
    );
    assert.ok(groups.every(({ tokens: { value, interval } }) => interval[0] < value && value < interval[1]));
  });
});

describe('the command line', () => {
  it('exits 2 on bad usage and 1 on failure, and names the next step', () => {
    const shop = new Scratch();
    for (const args of [['nonsense'], ['kb', 'search'], ['connect', 'hal'], ['predict'], ['teams', 'propose', 'magic']])
      assert.equal(shop.run(args).code, 2);
    assert.deepEqual(shop.run(['sessions', 'nope']), {
      code: 1,
      stdout: '',
      stderr: 'nightshift: There is no session "nope". `nightshift sessions` lists them.\n',
    });
  });

  it('prints no control characters from a log', () => {
    const shop = new Scratch().log({
      id: 'noisy',
      turns: [{ say: 'Fix \u001b]0;title\u0007 it \u001b[2J' }, { run: 'echo \u001b[31m' }],
    });
    shop.learn();
    for (const args of [['sessions'], ['sessions', 'noisy']]) assert.doesNotMatch(shop.run(args).stdout, /(?!\n)\p{Cc}/u);
  });
});
