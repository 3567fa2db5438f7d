import { setFlagsFromString } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { preparer } from './prepare';
import type { ThreadJob } from './shared-job';

const UNOPTIMISED_MS = 700;

/**
 * With every core reading, Node 20's optimising compiler takes a quarter of a short job and never pays it back.
 * The flag holds for the whole process. It is set here because a thread started after it cannot use Node's code cache.
 */
function allowOptimising(isAllowed: boolean): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString(isAllowed ? '--opt' : '--no-opt');
}

async function readUntilNoneAreLeft(job: ThreadJob): Promise<void> {
  const read = preparer(job);
  const started = performance.now();
  for (let log; (log = job.logs[Atomics.add(job.cursor, 0, 1)]);) {
    allowOptimising(performance.now() - started > UNOPTIMISED_MS);
    const result = JSON.stringify(await read(log));
    // This thread may be ended as soon as its last result is in.
    allowOptimising(true);
    parentPort?.postMessage(result);
  }
}

void readUntilNoneAreLeft(workerData as ThreadJob);
