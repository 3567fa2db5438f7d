import { parentPort, workerData } from 'node:worker_threads';
import { allowOptimising } from './optimiser';
import { preparer } from './prepare';
import type { ThreadJob } from './shared-job';

const UNOPTIMISED_MS = 1000;

async function readUntilNoneAreLeft(job: ThreadJob): Promise<void> {
  const read = preparer(job);
  const started = performance.now();
  for (let log; (log = job.logs[Atomics.add(job.cursor, 0, 1)]);) {
    allowOptimising(performance.now() - started > UNOPTIMISED_MS);
    parentPort?.postMessage(JSON.stringify(await read(log)));
  }
}

void readUntilNoneAreLeft(workerData as ThreadJob);
