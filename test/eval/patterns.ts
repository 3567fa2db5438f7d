import { groupBy } from '../../src/core/collections';
import { encodeChain } from '../../src/core/patterns/chains';
import { addToCounts } from '../../src/core/patterns/counts';
import { extractPatterns } from '../../src/core/patterns/table';
import { seeded, shuffled } from '../support/histories';
import { printTable, share } from '../support/public-data';

const TRIALS = 200;
const PLANTED = 'Edit,Read,Bash';

function patternsOf(runs) {
  const counts = {};
  for (const run of runs)
    addToCounts(counts, { ...run, chain: encodeChain(run.toolChain), vouched: run.toolChain.length, checks: '' });
  return extractPatterns(counts);
}

/** Tasks swap their outcomes whole, so that runs of one task stay as alike as they were. */
function shuffleByTask(runs, random) {
  const tasks = [...groupBy(runs, ({ task }) => task).values()];
  const donors = shuffled(random, tasks);
  return tasks.flatMap((own, index) =>
    own.map((run, at) => ({ ...run, outcome: donors[index][at % donors[index].length].outcome })),
  );
}

function plant(runs, random) {
  return shuffled(random, runs)
    .slice(0, 276)
    .map((run) => ({
      ...run,
      outcome: random() < (run.toolChain.join().includes(PLANTED) ? 0.89 : 0.54) ? 'success' : 'failed',
    }));
}

export function patterns(data) {
  const [swe, terminal] = ['swe-bench', 'terminal-bench'].map((name) => data.labelled(name));
  const rate = (trial) => share(Array.from({ length: TRIALS }, (_, seed) => trial(seeded(seed))).filter(Boolean).length, TRIALS);
  const anySupported = (...sets) =>
    rate((random) => patternsOf(sets.flatMap((runs) => shuffleByTask(runs, random)))[0].evidence === 'supported');
  const foundFirst = rate((random) => {
    const [{ chain, evidence }] = patternsOf(plant(swe, random));
    return chain.join() === PLANTED && evidence === 'supported';
  });
  printTable(
    `Patterns, ${TRIALS} seeded trials each`,
    ['Trial', 'Share'],
    [
      ['Shuffled swe-bench: any chain supported', anySupported(swe)],
      ['Shuffled terminal-bench: any chain supported', anySupported(terminal)],
      ['Both shuffled and pooled: any chain supported', anySupported(swe, terminal)],
      ['89% against 54% planted in 276 swe-bench runs: supported and first', foundFirst],
    ],
  );
}
