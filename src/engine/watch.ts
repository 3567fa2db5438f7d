import { statSync, watch, type FSWatcher } from 'node:fs';
import { basename, dirname } from 'node:path';
import { childrenOf } from '../readers/content';
import { READERS } from '../readers/registry';
import type { Project } from '../storage/project';
import { teamFolderOf } from '../storage/team-lessons';
import { scopeOf } from './sessions/scope';

const DEPTH = 3;
const NEWEST_A_FOLDER = 4;
const MOST_CHILDREN_LOOKED_AT = 3000;
const ANY_NAME = '';

/**
 * Calls back when something changes in a set of places. Recursive watching would hold a handle on every old log,
 * so only each place and its newest subfolders are watched, and `renew` follows as new ones appear.
 */
export class Watcher {
  private readonly watchers = new Map<string, FSWatcher>();
  /** By folder, the starts of the names that matter there. */
  private wanted = new Map<string, string[]>();

  constructor(
    private readonly places: () => [path: string, depth: number][],
    private readonly onChange: () => void,
  ) {}

  /** Returns whether a folder was added, in which case something may have happened there unseen. */
  renew(): boolean {
    this.wanted = new Map();
    for (const [path, depth] of this.places()) this.want(path, depth);
    for (const folder of this.watchers.keys()) if (!this.wanted.has(folder)) this.drop(folder);
    const fresh = [...this.wanted.keys()].filter((folder) => !this.watchers.has(folder));
    return fresh.filter((folder) => this.start(folder)).length > 0;
  }

  close(): void {
    for (const folder of this.watchers.keys()) this.drop(folder);
  }

  private start(folder: string): boolean {
    const onEvent = (_: string, name: string | null): void => {
      // A watcher dies with its folder, and has to be made again for a new one of the same name.
      const isAboutItself = name === basename(folder);
      if (isAboutItself) this.drop(folder);
      if (isAboutItself || this.wanted.get(folder)?.some((start) => name?.startsWith(start) ?? true)) this.onChange();
    };
    try {
      this.watchers.set(
        folder,
        watch(folder, onEvent).on('error', () => this.drop(folder)),
      );
      return true;
    } catch {
      // The system is out of watches, or the folder has just gone. The hourly pass still reads it.
      return false;
    }
  }

  private drop(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }

  private want(path: string, depth: number, name = ANY_NAME): void {
    const modified = folderTime(path);
    // For a file, or a place that does not exist yet, its name is watched for in the nearest folder that does.
    if (modified === undefined) return void (dirname(path) !== path && this.want(dirname(path), 0, basename(path)));
    this.wanted.set(path, [...(this.wanted.get(path) ?? []), name]);
    const children =
      depth > 0
        ? childrenOf(path)
            .filter((child) => !/\.\w+$/.test(child))
            .slice(-MOST_CHILDREN_LOOKED_AT)
        : [];
    const newest = children
      .map((child) => ({ child, time: folderTime(child) }))
      .filter(({ time }) => time)
      .sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
    for (const { child } of newest.slice(0, NEWEST_A_FOLDER)) this.want(child, depth - 1);
  }
}

function folderTime(path: string): number | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isDirectory() ? stats.mtimeMs : undefined;
  } catch {
    return undefined;
  }
}

export function watchLogs(project: Project, onChange: () => void, recentLogs: () => string[]): Watcher {
  return new Watcher(() => {
    const scope = scopeOf(project);
    const homes = READERS.flatMap((reader) => reader.locate(scope));
    return [...homes.map((path): [string, number] => [path, DEPTH]), ...recentLogs().map((path): [string, number] => [path, 0])];
  }, onChange);
}

/** What the CLI, hooks, other windows and git change. */
export function watchStores(project: Project, onChange: () => void): Watcher {
  const { store, global, registry } = project;
  const own = ['index/summary.json', 'kb', 'status.json', 'events.jsonl', 'episodes.jsonl', 'store.json'].map((name) =>
    store.path(name),
  );
  const paths = [
    ...own,
    teamFolderOf(project).path('team'),
    global.path('kb'),
    global.path('global-patterns.json'),
    registry.path('connections.json'),
  ];
  return new Watcher(() => paths.map((path) => [path, 0]), onChange);
}
