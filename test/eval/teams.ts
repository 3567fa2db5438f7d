import { mean } from 'simple-statistics';
import { hashOf } from '../../src/core/hash';
import { AgentResources } from '../../src/core/teams/resources';
import { pick, seeded } from '../support/histories';
import { printTable } from '../support/public-data';

const [WORLDS, RUNS, SHOWN] = [500, 200, [1, 10, 50, 200]];

const CHOOSERS = {
  UCB1: (resources) => resources.propose().pattern,
  random: (resources, random) => pick(random, resources.patterns()).pattern,
  // The best mean so far, with no exploration: it keeps the first team unless that fails outright.
  greedy: (resources) =>
    resources.patterns().reduce((best, next) => ((next.meanQuality ?? 0.25) > (best.meanQuality ?? 0.25) ? next : best)).pattern,
};

/** Every team, mutations included, has a fixed mean quality from 1.8 to 4.6, drawn anew for each world. */
function simulate(choose, world) {
  const random = seeded(world);
  const chanceOf = (pattern) => 0.2 + (0.7 * parseInt(hashOf(`${world} ${pattern}`, 8), 16)) / 2 ** 32;
  const resources = new AgentResources('code_fix', []);
  const expected = Array.from({ length: RUNS }, () => {
    const pattern = choose(resources, random);
    resources.record(pattern, 1 + [0, 1, 2, 3].filter(() => random() < chanceOf(pattern)).length);
    return 1 + 4 * chanceOf(pattern);
  });
  return { expected, best: 1 + 4 * Math.max(...resources.patterns().map(({ pattern }) => chanceOf(pattern))) };
}

export function teams() {
  const results = Object.values(CHOOSERS).map((choose) => Array.from({ length: WORLDS }, (_, world) => simulate(choose, world)));
  const bestOf = (world) => Math.max(...results.map((worlds) => worlds[world].best));
  printTable(
    `Teams, a simulation of ${WORLDS} worlds`,
    ['Choice', ...SHOWN.map((run) => `Quality at run ${run}`), 'Regret a run'],
    results.map((worlds, index) => [
      Object.keys(CHOOSERS)[index],
      ...SHOWN.map((run) => mean(worlds.map(({ expected }) => expected[run - 1])).toFixed(2)),
      mean(worlds.map(({ expected }, world) => bestOf(world) - mean(expected))).toFixed(2),
    ]),
  );
}
