import assert from 'node:assert/strict';
import { VectorIndex, dot } from '../../src/core/knowledge/vector-index';
import { addToCounts } from '../../src/core/patterns/counts';
import { extractPatterns } from '../../src/core/patterns/table';
import { discoveryCutoff, estimateMean, wilsonInterval } from '../../src/core/statistics';
import { digestOf } from '../../src/core/trajectory/digest';
import { RIGHT_TEST, seeded } from '../support/histories';
import { trajectoryOf } from '../support/mining';

function patternsOf(sessions) {
  const counts = {};
  for (const session of sessions)
    addToCounts(counts, { domain: 'research', agent: 'a', vouched: session.chain.length, checks: '', ...session });
  return extractPatterns(counts);
}
const many = (count, chain, successes, fields) =>
  Array.from({ length: count }, (_, index) => ({ chain, outcome: index < successes ? 'success' : 'failed', ...fields }));
const isSupported = (sessions) => patternsOf(sessions).some(({ evidence }) => evidence === 'supported');

describe('statistics', () => {
  it('match textbook values', () => {
    assert.deepEqual(
      wilsonInterval(8, 10).map((end) => end.toFixed(3)),
      ['0.490', '0.943'],
    );
    assert.equal(discoveryCutoff([0.01, 0.06, 0.07, 0.5], 0.1), 0.07);
    assert.deepEqual(
      estimateMean([1, 2, 3, 4, 5]).interval.map((end) => end.toFixed(1)),
      ['1.0', '5.0'],
    );
  });
});

describe('the pattern test', () => {
  it('lists a chain from ten occurrences, and leaves unknown outcomes out of its rate', () => {
    assert.deepEqual(patternsOf(many(9, 'ERB', 9)), []);
    const [{ sessions, rated, successRate }] = patternsOf([...many(8, 'ERB', 6), ...many(4, 'ERB', 0, { outcome: 'unknown' })]);
    assert.deepEqual([sessions, rated, successRate], [12, 8, 0.75]);
  });

  it('ranks a solid 89% above a rare 100%', () => {
    const helpful = patternsOf([...many(100, 'ERB', 89), ...many(10, 'GGG', 10), ...many(100, 'EEB', 54)]).filter(
      ({ effect }) => effect === 'helps',
    );
    assert.deepEqual(
      helpful.map(({ chain }) => chain[0]),
      ['Edit', 'Grep'],
    );
  });

  it("does not credit a chain with its model's strength", () => {
    const sessions = (strong, weak) => [
      ...many(90, 'ERB', 81, strong),
      ...many(10, 'EEB', 9, strong),
      ...many(10, 'ERB', 4, weak),
      ...many(90, 'EEB', 36, weak),
    ];
    assert.deepEqual([isSupported(sessions()), isSupported(sessions({ model: 'strong' }, { model: 'weak' }))], [true, false]);
  });

  it('does not count the runs of one task as independent', () => {
    const sessions = (good, bad) => [...many(30, 'ERB', 30, good), ...many(30, 'EEB', 0, bad)];
    assert.deepEqual([isSupported(sessions()), isSupported(sessions({ task: 'easy' }, { task: 'hard' }))], [true, false]);
  });

  it('folds a 4-gram that adds nothing under its 3-gram', () => {
    const { foldedUnder } = patternsOf([...many(50, 'ERBG', 45), ...many(50, 'ERBW', 45), ...many(100, 'EEEE', 50)]).find(
      ({ chain }) => chain.join() === 'Edit,Read,Bash,Grep',
    );
    assert.deepEqual(foldedUnder, ['Edit', 'Read', 'Bash']);
  });

  it('does not let an inferred outcome vouch for the steps that it rests on', () => {
    const digests = Array.from({ length: 12 }, () =>
      digestOf(trajectoryOf([{ say: 'Fix it' }, { edit: 'a.ts' }, { read: 'a.ts' }, RIGHT_TEST])),
    );
    assert.deepEqual(
      patternsOf(digests).map(({ sessions, rated }) => [sessions, rated]),
      [[12, 0]],
    );
  });
});

describe('the vector index', () => {
  it('finds what an exact search finds', () => {
    const random = seeded(1);
    const unit = (values) => Float32Array.from(values, (value) => value / Math.hypot(...values));
    const centres = Array.from({ length: 50 }, () => Array.from({ length: 128 }, () => random() - 0.5));
    const near = (index) => unit(centres[index % 50].map((value) => value + random() - 0.5));
    const vectors = Array.from({ length: 3000 }, (_, index) => near(index));
    const query = near(7);
    const exact = [...vectors.keys()].sort((a, b) => dot(query, vectors[b]) - dot(query, vectors[a]));
    assert.deepEqual(
      new VectorIndex(vectors).search(query, 10).map(({ index }) => index),
      exact.slice(0, 10),
    );
    const halfEmbedded = new VectorIndex(vectors.map((vector, index) => (index % 2 ? vector : undefined)));
    assert.deepEqual(
      halfEmbedded.search(query, 10, (index) => index % 3 === 0).map(({ index }) => index),
      exact.filter((index) => index % 6 === 3).slice(0, 10),
    );
  });
});
