import { composePriors } from '../../src/core/briefing/priors';
import { sumBy } from '../../src/core/collections';
import { mineLessons } from '../../src/core/lessons/mine';
import { risksOf } from '../../src/core/lessons/predict';
import { EMPTY_SUMMARY } from '../../src/core/score/summary';
import { digestOf } from '../../src/core/trajectory/digest';
import { HISTORIES, printTable, share } from '../support/public-data';
import { learned } from './learned';

/** Replays a history in date order. Each session is judged by the lessons of those that ended before it began. */
function replay(trajectories) {
  const digests = trajectories.map(digestOf);
  const totals = { flagged: 0, hits: 0, baselineFlagged: 0, baselineHits: 0, wasted: 0, inPriors: 0 };
  for (const [index, { steps, root, timestamp }] of trajectories.entries()) {
    const isEarlier = ({ endedAt }) => endedAt < timestamp;
    const known = mineLessons(digests.filter(isEarlier), [], () => false);
    const failedBefore = new Set(
      trajectories
        .filter(isEarlier)
        .flatMap((one) => one.steps.flatMap((step) => (step.tool === 'Bash' && step.isError ? step.input : []))),
    );
    for (const { tool, name, input, files = [], cwd = '.', isError = false, unsettled } of steps) {
      if (unsettled) continue;
      const isFlagged = risksOf({ tool, name, input, paths: files }, known, { root, folder: cwd }).length > 0;
      const isRepeat = tool === 'Bash' && failedBefore.has(input);
      totals.flagged += Number(isFlagged);
      totals.hits += Number(isFlagged && isError);
      totals.baselineFlagged += Number(isRepeat);
      totals.baselineHits += Number(isRepeat && isError);
    }
    const { lessonIds } = composePriors({ summary: EMPTY_SUMMARY, lessons: known, globalPatterns: [], includeTentative: false });
    const told = new Set(known.filter(({ id }) => lessonIds.includes(id)).map(({ mined }) => mined.key));
    totals.wasted += digests[index].wasted;
    totals.inPriors += sumBy(Object.entries(digests[index].mistakes), ([key, { wasted }]) => (told.has(key) ? wasted : 0));
  }
  return totals;
}

export function predictor(data) {
  const each = HISTORIES.map((name) => [name, replay(learned(data, name).trajectories)]);
  const both = Object.fromEntries(Object.keys(each[0][1]).map((key) => [key, sumBy(each, ([, totals]) => totals[key])]));
  printTable(
    'Predictor',
    [
      'History',
      'Failing calls flagged',
      'Precision',
      'Baseline: flagged',
      'Baseline: precision',
      'Wasted calls whose lesson was in the priors',
    ],
    [...each, ['both', both]].map(([name, { flagged, hits, baselineFlagged, baselineHits, wasted, inPriors }]) => [
      name,
      hits,
      share(hits, flagged),
      baselineHits,
      share(baselineHits, baselineFlagged),
      share(inPriors, wasted),
    ]),
  );
}
