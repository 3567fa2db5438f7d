import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { sumBy } from '../../core/collections';
import { preparer, type PreparedLog, type ReadingJob } from './prepare';

// Below this, a thread takes longer to start and warm up than it saves.
const BYTES_A_THREAD = 30e6;
const MOST_HELPERS = 3;

export interface ThreadJob extends ReadingJob {
  /** The index of the next log that no thread has taken. */
  cursor: Int32Array;
}

/** Reads the logs on all cores, handing each to `take` on this thread. The order is not fixed. */
export async function readInParallel(job: ReadingJob, take: (log: PreparedLog) => void, signal?: AbortSignal): Promise<void> {
  const script = join(__dirname, 'reader-thread.js');
  const bytes = sumBy(job.logs, ({ size }) => size);
  const helpers = existsSync(script)
    ? Math.min(MOST_HELPERS, availableParallelism() - 1, Math.floor(bytes / BYTES_A_THREAD), job.logs.length - 1)
    : 0;
  const cursor = new Int32Array(new SharedArrayBuffer(4));
  const workerData: ThreadJob = { ...job, env: { ...job.env }, cursor };
  const waiting = new Map(job.logs.map((log) => [log.path, log]));
  const arrived: PreparedLog[] = [];
  let running = helpers;
  let wake = (): void => undefined;
  const threads = Array.from({ length: helpers }, () =>
    new Worker(script, { workerData })
      .on('message', (json: string) => (arrived.push(JSON.parse(json) as PreparedLog), wake()))
      // A thread that dies leaves its log waiting, and this thread reads it at the end.
      .on('error', () => undefined)
      .on('exit', () => (running--, wake())),
  );
  const read = preparer(job);
  try {
    while (waiting.size > 0 && !signal?.aborted) {
      const next =
        job.logs[Atomics.add(cursor, 0, 1)] ??
        (running === 0 && arrived.length === 0 ? waiting.values().next().value : undefined);
      if (next) arrived.push(await read(next));
      else if (arrived.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      await yieldToEvents();
      for (const result of arrived.splice(0)) if (waiting.delete(result.log.path)) take(result);
    }
  } finally {
    for (const thread of threads) void thread.terminate();
  }
}
