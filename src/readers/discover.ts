import { readdirSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { hasCode, messageOf } from '../core/errors';
import type { Problem } from '../core/trajectory/types';
import type { Reader, Scope } from './reader';
import { READERS } from './registry';

export interface Log {
  path: string;
  /** Unknown until the file is opened, for logs from `learn --from`. */
  agent?: string;
  size: number;
  /** Changes whenever the log does. */
  stamp: string;
}

export interface Discovery {
  logs: Log[];
  problems: Problem[];
}

const COULD_BE_A_LOG = /\.(?:jsonl?|jsonl\.zst|db|vscdb)$|\.aider\.chat\.history\.md$|agent-transcripts\/.+\.txt$/i;
/** Files that agents keep beside their logs, and that the logs' readers open themselves. */
const SIDE_FILE =
  /\.meta\.json$|\/(?:workspace|projects|settings|task_metadata|history_item|taskHistory|sessions-index|logs)\.json$|\/storage\/(?:message|part|project)\/|\/tool-results\/|\/sessions\/([^/]+)\/\1\.json$/;
const NEVER_ENTERED = new Set(['node_modules', '.git', '.nightshift']);

/** The logs that may belong to a project, in the places where each agent keeps them. */
export function discoverLogs(scope: Scope, readers: Reader[] = READERS): Discovery {
  const found: Discovery = { logs: [], problems: [] };
  for (const reader of readers)
    for (const place of reader.locate(scope)) collect(place, (path) => reader.pattern.test(path), reader, found);
  return found;
}

/** Every file under `paths` that could be any agent's log. A file that is named outright is always tried. */
export function discoverUnder(paths: string[]): Discovery {
  const found: Discovery = { logs: [], problems: [] };
  for (const root of paths) {
    const isNamed = (path: string): boolean => path === root.replaceAll('\\', '/');
    collect(root, (path) => isNamed(path) || (COULD_BE_A_LOG.test(path) && !SIDE_FILE.test(path)), undefined, found);
  }
  return found;
}

function collect(path: string, isLog: (portablePath: string) => boolean, reader: Reader | undefined, found: Discovery): void {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        const child = `${path}${sep}${entry.name}`;
        // Links to folders are not followed, since they can form a loop.
        const isWanted = entry.isDirectory() ? !NEVER_ENTERED.has(entry.name) : isLog(child.replaceAll('\\', '/'));
        if (isWanted) collect(child, isLog, reader, found);
      }
    } else if (stats?.isFile() && isLog(path.replaceAll('\\', '/'))) {
      const companions = reader ? (reader.companions?.(path) ?? []) : /db$/.test(path) ? [`${path}-wal`] : [];
      const versions = [stats, ...companions.map((companion) => statSync(companion, { throwIfNoEntry: false }))];
      found.logs.push({
        path,
        agent: reader?.agent,
        size: stats.size,
        stamp: versions.map((file) => `${file?.size}@${file?.mtimeMs}`).join(),
      });
    }
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR')) found.problems.push({ path, reason: `cannot be read: ${messageOf(error)}` });
  }
}
