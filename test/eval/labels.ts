import { sumBy } from '../../src/core/collections';
import { BASELINE_SESSIONS, scoreSessions } from '../../src/core/score/score';
import { digestOf } from '../../src/core/trajectory/digest';
import { fromInterchange } from '../../src/core/trajectory/interchange';
import { inferOutcome } from '../../src/core/trajectory/outcome';
import { DOMAINS, OUTCOMES } from '../../src/core/trajectory/types';
import { HISTORIES, parseTable, printTable } from '../support/public-data';
import { learned } from './learned';

function confusion(title, values, pairs) {
  const count = (label, guess) => pairs.filter(([expected, found]) => expected === label && found === guess).length;
  const rows = values.filter((label) => pairs.some(([expected]) => expected === label));
  printTable(
    title,
    ['Label \\ found', ...values],
    rows.map((label) => [label, ...values.map((guess) => count(label, guess))]),
  );
}

function auc(scored) {
  const [good, bad] = [true, false].map((wanted) =>
    scored.filter(({ succeeded }) => succeeded === wanted).map(({ score }) => score),
  );
  return sumBy(good, (high) => sumBy(bad, (low) => (high > low ? 1 : high === low ? 0.5 : 0))) / (good.length * bad.length);
}

/** Each run is scored with its own outcome hidden, against earlier runs of other tasks whose outcomes are known. */
function scoreAuc(runs) {
  const trajectories = runs.map((run) => fromInterchange({ ...run, timestamp: new Date(run.timestamp).toISOString() }));
  const digests = trajectories.map(digestOf);
  const scored = trajectories.map((trajectory, index) => {
    const hidden = digestOf({ ...trajectory, ...inferOutcome(trajectory) });
    const earlier = digests.slice(0, index).filter(({ task }) => task !== hidden.task);
    scoreSessions([...earlier.slice(-BASELINE_SESSIONS), hidden], (digest) => digest === hidden);
    return { score: hidden.score?.value, succeeded: trajectory.outcome === 'success' };
  });
  return auc(scored.filter(({ score }) => score !== undefined));
}

export function labels(data) {
  const rows = HISTORIES.flatMap((name) =>
    parseTable(data.expected(`${name}-labels.tsv`)).map(([id, domain, outcome]) => ({
      domain,
      outcome,
      found: learned(data, name).trajectories.find(({ sessionId }) => sessionId === id),
    })),
  );
  confusion(
    'Outcome',
    OUTCOMES,
    rows.map(({ outcome, found }) => [outcome, found.outcome]),
  );
  confusion(
    'Domain',
    DOMAINS,
    rows.map(({ domain, found }) => [domain, found.domain]),
  );
  printTable(
    'Score against hidden outcomes',
    ['Runs', 'AUC'],
    ['swe-bench', 'terminal-bench'].map((name) => [name, scoreAuc(data.labelled(name)).toFixed(2)]),
  );
}
