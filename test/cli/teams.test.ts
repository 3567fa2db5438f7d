import assert from 'node:assert/strict';
import { jsonLines, Scratch } from '../support/scratch';

const episode = (index, pattern_used, quality_score) => ({
  run_id: `run-${index}`,
  problem_type: 'code_fix',
  pattern_used,
  quality_score,
});

describe('agent resources', () => {
  it('computes UCB1 as worked out by hand, leaving unrated runs out', () => {
    const shop = new Scratch();
    const runs = [
      ['implementer', 5],
      ['implementer', 3],
      ['implementer', 2],
      ['debugger+verifier', 4],
      ['debugger+verifier', null],
      ['researcher+implementer+verifier', 1],
    ];
    shop.json('teams', 'report', shop.input(jsonLines(runs.map((run, index) => episode(index, ...run)))));
    const ucb = Object.fromEntries(
      shop
        .json('teams', 'list')
        .filter(({ runs: rated }) => rated > 0)
        .map((row) => [row.pattern, row.ucb.toFixed(4)]),
    );
    // N = 5, and √(2 ln 5) = 1.79412: 0.75 + 1.79412; 0 + 1.79412; 0.58333 + 1.79412 / √3.
    assert.deepEqual(ucb, { 'debugger+verifier': '2.5441', 'researcher+implementer+verifier': '1.7941', implementer: '1.6192' });
    assert.equal(shop.json('teams', 'propose', 'Code-Fix').origin, 'mutation');
    assert.equal(shop.json('teams', 'agents').find(({ agent }) => agent === 'implementer').perf_avg_quality, 2.75);
  });

  it('counts a report once, and names a bad line', () => {
    const shop = new Scratch();
    const file = shop.input(jsonLines([episode(1, 'implementer', 4), episode(2, 'implementer', 9)]));
    assert.match(shop.json('teams', 'report', file).skipped[0].reason, /^line 2: quality_score should be from 1 to 5/);
    assert.deepEqual([shop.json('teams', 'report', file).added, shop.json('episodes').length], [0, 1]);
  });

  it('refuses a cyclic team before anything starts', () => {
    const shop = new Scratch();
    shop.commit();
    const team = shop.input(
      JSON.stringify([
        { id: 'a', agent: 'planner', after: ['b'] },
        { id: 'b', agent: 'implementer', after: ['a'] },
      ]),
      'team.json',
    );
    assert.match(shop.run(['run', 'Fix it', '--team', team]).stderr, /cyclic: a, b/);
    assert.equal(shop.git('branch', '--list', 'nightshift/*'), '');
    assert.deepEqual([shop.json('status').state, shop.run(['stop']).code], ['idle', 1]);
  });
});
