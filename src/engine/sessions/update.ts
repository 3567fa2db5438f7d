import { statSync } from 'node:fs';
import { currentSnapshot, INDEX, type Snapshot } from '../../storage/analysis-index';
import { LIVE } from '../../storage/deliveries';
import { withLock } from '../../storage/lock';
import type { Project } from '../../storage/project';
import type { RecordFolder } from '../../storage/record-folder';
import { ensureStore } from '../../storage/store';
import { TRAJECTORIES } from '../../storage/trajectories';
import { analyse } from './analyse';
import { Batch } from './batch';
import { removeLeftovers } from '../../storage/replace-file';

const LIVE_FILE_LIFE_MS = 30 * 24 * 3600 * 1000;

export interface Update {
  snapshot: Snapshot;
  batch: Batch;
}

export interface UpdateOptions {
  /** Analyse although no session changed. */
  force?: boolean;
  /** Runs under the lock once everything else is on disk. */
  afterwards?: () => void;
}

/** The one way to change trajectories: under the lock, on a sound index, and followed by everything that derives from them. */
export async function updateSessions(
  project: Project,
  work: (batch: Batch) => void | Promise<void>,
  options: UpdateOptions = {},
): Promise<Update> {
  const { store } = project;
  await ensureStore(project);
  return withLock(store, 'sessions', async () => {
    const sound = currentSnapshot(store);
    if (!sound) startAfresh(store);
    const before = sound ?? (await analyse(project, new Batch(store), undefined));
    const batch = new Batch(store);
    await work(batch);
    const snapshot = batch.isEmpty && !options.force ? before : await analyse(project, batch, before);
    if (options.force) removeOldLiveFiles(store);
    options.afterwards?.();
    return { snapshot, batch };
  });
}

function startAfresh(store: RecordFolder): void {
  // Records may have been deleted by hand, so every log is worth reading again.
  store.remove(INDEX.sources);
  for (const folder of [TRAJECTORIES, INDEX.folder]) if (store.stamp(folder)) removeLeftovers(store.prepare(folder));
}

function removeOldLiveFiles(store: RecordFolder): void {
  for (const name of store.list(LIVE).map((file) => `${LIVE}/${file}`)) {
    if (Date.now() - statSync(store.path(name)).mtimeMs > LIVE_FILE_LIFE_MS) store.remove(name);
  }
}
