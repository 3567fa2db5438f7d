import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../core/errors';
import { hashOf } from '../core/hash';
import type { Problem } from '../core/trajectory/types';
import { discoverLogs, discoverUnder, type Discovery } from '../readers/discover';
import { READERS } from '../readers/registry';
import { currentSnapshot, INDEX, type Snapshot, type Sources } from '../storage/analysis-index';
import { readLessons } from '../storage/entries';
import type { Project } from '../storage/project';
import { listTracked } from '../storage/repository';
import { readSettings } from '../storage/settings';
import { inertStore, storeState } from '../storage/trust';
import type { ReadingControls } from './sessions/read-logs';
import { scopeOf } from './sessions/scope';

const DAY_MS = 24 * 3600 * 1000;

export interface LearnOptions extends ReadingControls {
  /** Read every log under these paths, whatever its agent and folder. */
  from?: string[];
}

export interface LearnResult {
  sessions: number;
  added: number;
  skipped: Problem[];
  /** Whether anything was stored or derived anew. */
  changed: boolean;
}

// A project with no store has nowhere to note which logs were not its own, so a long-lived process remembers them.
const sourcesOfEmptyProjects = new Map<string, Sources>();

/** Reads what is new in the agents' logs, and updates everything that derives from them. */
export async function learn(project: Project, { from, ...controls }: LearnOptions = {}): Promise<LearnResult> {
  const state = storeState(project);
  if (state === 'foreign') throw inertStore(project);
  const settings = readSettings(project);
  const found = from ? discoverNamed(from) : discoverOwn(project);
  const snapshot = state === 'approved' ? currentSnapshot(project.store) : undefined;
  const scope = hashOf(JSON.stringify([settings.excludeAgents, settings.excludePaths]));
  const cached = snapshot
    ? project.store.cache<Sources>(INDEX.sources)
    : state === 'absent'
      ? sourcesOfEmptyProjects.get(project.key)
      : undefined;
  const sources = cached?.scope === scope && cached.logs ? cached : { scope, logs: {} };
  // A log that was passed over as another project's counts when it is named.
  const logs = found.logs.map((log) => (from ? { ...log, stamp: `named ${log.stamp}` } : log));
  const isChanged = ({ path, stamp }: (typeof logs)[number]): boolean => sources.logs[path]?.stamp !== stamp;
  const due = logs.some(isChanged) ? logs.filter((log) => isChanged(log) || sources.logs[log.path]?.isOrphan) : [];

  const hasShrunk = dropDeletedLogs(sources, logs.length);

  const force = controls.force || (snapshot !== undefined && isOutdated(project, snapshot));
  let update;
  if (due.length > 0 || (state === 'approved' && (force || hasShrunk || !snapshot))) {
    const { root: folder, env, editorUserFolder } = project;
    const { SharedJob } = await import('./sessions/shared-job');
    // The other threads start up while this one loads the readers and waits for the lock.
    const shared = new SharedJob({ folder, env, editorUserFolder, logs: due, anyFolder: from !== undefined, settings });
    try {
      update = await (await import('./sessions/read-logs')).readLogs(project, shared, sources, { ...controls, force });
    } finally {
      shared.stop();
    }
    if (!update) sourcesOfEmptyProjects.set(project.key, sources);
  }
  const changed = update !== undefined && update.snapshot.extractedAt !== snapshot?.extractedAt;
  const later = changed ? await (await import('./after-change')).afterChange(project) : [];

  const { summary, problems = [] } = update?.snapshot ?? snapshot ?? {};
  const unread = logs.flatMap(({ path }) => sources.logs[path]?.problems?.map((reason) => ({ path, reason })) ?? []);
  return {
    sessions: summary?.sessions ?? 0,
    added: update?.batch.added.size ?? 0,
    skipped: [...found.problems, ...unread, ...problems, ...later],
    changed,
  };
}

/** Agents delete their old logs. Without this, the list that every `learn` reads would grow for ever. */
function dropDeletedLogs({ logs }: Sources, present: number): boolean {
  const known = Object.keys(logs);
  const deleted = known.length > present ? known.filter((path) => !existsSync(path)) : [];
  for (const path of deleted) delete logs[path];
  return deleted.length > 0;
}

function discoverNamed(paths: string[]): Discovery {
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) throw new UserError(`${missing} does not exist.`);
  return discoverUnder(paths.map((path) => resolve(path)));
}

export function discoverOwn(project: Project): Discovery {
  const { excludeAgents } = readSettings(project);
  const { logs, problems } = discoverLogs(
    scopeOf(project),
    READERS.filter(({ agent }) => !excludeAgents.includes(agent)),
  );
  const inCheckout = new Set(READERS.filter(({ livesInCheckout }) => livesInCheckout).map(({ agent }) => agent));
  const cloned = logs.filter(
    ({ agent = '', path }) => inCheckout.has(agent) && project.gitFolder && listTracked(dirname(path), [basename(path)]),
  );
  const reason = 'it is tracked by git, so it may be someone else’s; read it with `learn --from`';
  return {
    logs: logs.filter((log) => !cloned.includes(log)),
    problems: [...problems, ...cloned.map(({ path }) => ({ path, reason }))],
  };
}

/** Extraction runs daily, and as soon as a file that a lesson relies on comes or goes. */
function isOutdated({ store, root }: Project, { extractedAt }: Snapshot): boolean {
  const onDisk = (path: string): boolean => existsSync(join(root, path));
  const diskChanged = readLessons(store).some(({ mined }) => {
    const { reliesOn = [], seenOnDisk = [], absent, diskReason } = mined ?? {};
    const contradicts = seenOnDisk.some((path) => !onDisk(path)) || (absent !== undefined && onDisk(absent));
    return contradicts !== (diskReason !== undefined) || reliesOn.some((path) => !seenOnDisk.includes(path) && onDisk(path));
  });
  return diskChanged || Date.now() - Date.parse(extractedAt) > DAY_MS;
}
