import path from 'node:path';
import { discoverUnder } from '../../src/readers/discover';
import { readLog } from '../../src/readers/read-log';
import { printTable } from '../support/public-data';
import { RAW_COUNTS } from './raw-counts';

const isMarked = ({ isError, hidden, unsettled, exitCode }) =>
  (isError && !hidden) || exitCode || unsettled === 'rejected' || unsettled === 'cancelled';

/** Compares what the readers get from each sample with counts taken from the raw file, and lists every difference. */
export async function samples(data) {
  const rows = [];
  for (const [agent, countRaw] of Object.entries(RAW_COUNTS)) {
    const { logs } = discoverUnder([path.join(data.unpack('log-samples'), agent)]);
    let [totals, agreeing] = [[0, 0, 0], 0];
    for (const log of logs) {
      const { sessions, problems } = await readLog(log, { checkouts: [], rootOf: (folder) => folder });
      const steps = sessions.flatMap((session) => session.steps);
      const prompts = sessions.flatMap(({ messages }) => messages).filter(({ kind }) => kind === 'prompt' || kind === 'plan');
      const [read, raw] = [[prompts.length, steps.length, steps.filter(isMarked).length], await countRaw(log.path)];
      totals = totals.map((total, index) => total + read[index]);
      if (read.join() === raw.join()) agreeing++;
      else console.log(`${path.relative(data.unpacked, log.path)}: read ${read}, raw ${raw}. ${problems.join('; ')}`);
    }
    rows.push([agent, logs.length, agreeing, ...totals]);
  }
  printTable('Log samples', ['Agent', 'Files', 'All three counts agree', 'Prompts', 'Calls', 'Failures'], rows);
}
