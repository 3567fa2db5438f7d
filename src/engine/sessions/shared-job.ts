import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { sumBy } from '../../core/collections';
import type { Log } from '../../readers/discover';
import { allowOptimising } from './optimiser';
import type { PreparedLog, ReadingJob } from './prepare';

// Below this, a thread takes longer to start and warm up than it saves.
const BYTES_A_THREAD = 30e6;
const MOST_HELPERS = 3;

export interface ThreadJob extends ReadingJob {
  /** The index of the next log that no thread has taken. */
  cursor: Int32Array;
}

/** Logs that are read on all cores. The other threads begin at once; this one joins in with `readAll`. */
export class SharedJob {
  readonly job: ThreadJob;
  private readonly threads: Worker[];
  private running: number;
  private readonly arrived: PreparedLog[] = [];
  private wake = (): void => undefined;

  constructor(job: ReadingJob) {
    // Largest first, so that no thread is left with a long one at the end.
    const logs = job.logs.toSorted((a, b) => b.size - a.size);
    this.job = { ...job, logs, env: { ...job.env }, cursor: new Int32Array(new SharedArrayBuffer(4)) };
    const script = join(__dirname, 'reader-thread.js');
    const bytes = sumBy(logs, ({ size }) => size);
    const helpers = Math.min(MOST_HELPERS, availableParallelism() - 1, Math.floor(bytes / BYTES_A_THREAD), logs.length - 1);
    this.running = helpers > 0 && existsSync(script) ? helpers : 0;
    this.threads = Array.from({ length: this.running }, () =>
      new Worker(script, { workerData: this.job })
        .on('message', (json: string) => (this.arrived.push(JSON.parse(json) as PreparedLog), this.wake()))
        // A thread that dies leaves its log waiting, and this thread reads it at the end.
        .on('error', () => undefined)
        .on('exit', () => (this.running--, this.wake())),
    );
  }

  /** Hands each log to `take` on this thread. The order is not fixed. */
  async readAll(read: (log: Log) => Promise<PreparedLog>, take: (log: PreparedLog) => void, signal?: AbortSignal): Promise<void> {
    const { job, arrived } = this;
    const waiting = new Map(job.logs.map((log) => [log.path, log]));
    while (waiting.size > 0 && !signal?.aborted) {
      const next =
        job.logs[Atomics.add(job.cursor, 0, 1)] ??
        (this.running === 0 && arrived.length === 0 ? waiting.values().next().value : undefined);
      if (next) arrived.push(await read(next));
      else if (arrived.length === 0) await new Promise<void>((resolve) => (this.wake = resolve));
      await yieldToEvents();
      for (const result of arrived.splice(0)) if (waiting.delete(result.log.path)) take(result);
    }
  }

  stop(): void {
    if (this.threads.length > 0)
      void Promise.all(this.threads.map((thread) => thread.terminate())).then(() => allowOptimising(true));
  }
}
