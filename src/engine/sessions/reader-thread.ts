import { parentPort, workerData } from 'node:worker_threads';
import type { ThreadJob } from './parallel-read';
import { preparer } from './prepare';

async function readUntilNoneAreLeft(job: ThreadJob): Promise<void> {
  const read = preparer(job);
  for (let log; (log = job.logs[Atomics.add(job.cursor, 0, 1)]);) parentPort?.postMessage(JSON.stringify(await read(log)));
}

void readUntilNoneAreLeft(workerData as ThreadJob);
