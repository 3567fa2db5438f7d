import { statSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { hasCode, UserError } from '../core/errors';
import type { RecordFolder } from './record-folder';
import { isAlive } from './replace-file';

const WAIT_MS = 120_000;
const STALE_MS = 5000;
// A live holder may be too busy to refresh its lock, so it is given far longer.
const STALE_WHILE_ALIVE_MS = 600_000;

interface Holder {
  pid: number;
  host: string;
  lock: string;
}

/** Runs `work` while no other process holds the same lock. The lock of a killed process is taken over at once. */
export async function withLock<Result>(
  folder: RecordFolder,
  name: string,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const holderFile = `locks/${name}.json`;
  const path = folder.prepare(`locks/${name}.lock`);
  const identity = (): string => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return `${stats?.ino}:${stats?.birthtimeMs}`;
  };
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(10 + Math.random() * 30)) {
    const holder = folder.cache<Holder>(holderFile);
    const isKnown = holder?.host === hostname() && holder.lock === identity();
    let release: () => Promise<void>;
    try {
      if (isKnown && !isAlive(holder.pid) && holder.lock === identity()) utimesSync(path, 0, 0);
      release = await lock(path, {
        lockfilePath: path,
        realpath: false,
        stale: isKnown ? STALE_WHILE_ALIVE_MS : STALE_MS,
        update: 2000,
        onCompromised: () => undefined,
      });
    } catch (error) {
      if (hasCode(error, 'ELOCKED', 'ENOENT')) continue;
      throw error;
    }
    try {
      writeFileSync(
        folder.prepare(holderFile),
        JSON.stringify({ pid: process.pid, host: hostname(), lock: identity() } satisfies Holder),
      );
      return await work();
    } finally {
      await release().catch(() => undefined);
    }
  }
  throw new UserError(`Another NightShift process has held ${path} for two minutes. Try again when it has finished.`);
}
