import assert from 'node:assert/strict';
import { answerRisk, describeNodeFailure, risksOfNode } from '../../src/core/teams/coordinator';
import { evaluate } from '../../src/core/teams/evaluator';
import { valuate } from '../../src/core/teams/investor';
import { AgentResources } from '../../src/core/teams/resources';
import { nodesOf, patternOfNodes } from '../../src/core/teams/team';

const check = (passed, error) => [{ command: 'test', passed, error }];

describe('the evaluator', () => {
  const quality = (files, before, after) => evaluate('code_fix', files, before, after).quality;

  it('rates from the diff and the checks', () => {
    assert.equal(quality(['a.js'], check(false), check(true)), 5);
    assert.equal(quality(['a.js'], check(true), check(true)), 4);
    assert.equal(quality(['a.js'], check(true), check(false)), 1);
    assert.equal(quality([], check(true), check(true)), 1);
    assert.equal(quality(['a.js'], [], []), null);
  });

  it('gives no credit for a fix that changes only the test', () =>
    assert.equal(quality(['test/a.js'], check(false), check(true)), 2));
});

describe('the investor', () => {
  const attempt = (fields) => ({
    quality: 2,
    met: [],
    unmet: ['test passes'],
    files: ['a.js'],
    spent: 0.1,
    checks: check(false, 'new'),
    ...fields,
  });
  const signal = (fields, position) =>
    valuate({ attempts: [attempt(fields)], baseline: check(false, 'old'), attemptsLeft: 2, spent: 0.1, ...position }).signal;

  it('goes on while the work moves', () => assert.equal(signal({}), 'exploit'));
  it('changes the team on the same error', () => assert.equal(signal({ checks: check(false, 'old') }), 'explore'));
  it('starts over after a regression', () => assert.equal(signal({ unmet: ['no regression'] }), 'reboot'));
  it('delivers when another attempt cannot be paid for', () => assert.equal(signal({}, { spent: 0.97 }), 'deliver'));
});

describe('the coordinator', () => {
  const task = 'Migrate the billing exporter';
  const answers = {
    'ran out of time or budget': 'planner+implementer',
    'ended in an error': 'debugger',
    'left the checks failing': 'implementer+verifier',
  };
  for (const [trouble, pattern] of Object.entries(answers)) {
    it(`answers "${trouble}" with ${pattern}, from the second time`, () => {
      const team = nodesOf('implementer');
      const risk = (confirmedBy) =>
        risksOfNode(
          team[0],
          task,
          [{ kind: 'failure', origin: 'run', confirmedBy, text: describeNodeFailure('implementer', trouble, task) }],
          [],
        )[0];
      assert.equal(answerRisk(team, risk(['r1'])), undefined);
      assert.equal(patternOfNodes(answerRisk(team, risk(['r1', 'r2'])).team), pattern);
    });
  }
});

describe('mutation', () => {
  it('keeps the population bounded, and tries at most one mutation in five runs', () => {
    const resources = new AgentResources('code_fix', []);
    const trials = [];
    for (let run = 0; run < 100; run++) {
      const { pattern, origin, runs } = resources.propose();
      if (origin === 'mutation' && runs === 0) trials.push(run);
      resources.record(pattern, 5);
    }
    assert.deepEqual(trials, [3, 8, 13, 18]);
    assert.equal(resources.patterns().length, 7);
  });
});
