import { existsSync } from 'node:fs';
import { tally } from '../../core/collections';
import type { Problem } from '../../core/trajectory/types';
import { discoverLogs } from '../../readers/discover';
import { readLog } from '../../readers/read-log';
import type { Project } from '../../storage/project';
import { findRepository } from '../../storage/repository';
import { scopeOf } from '../sessions/scope';

export interface FoundProject {
  path: string;
  logs: number;
}

/** Every project that the agents' logs name. Each log is read only as far as the folder that it ran in. */
export async function findAllProjects(project: Project): Promise<{ projects: FoundProject[]; skipped: Problem[] }> {
  const scope = scopeOf(project);
  const folders: string[] = [];
  for (const log of discoverLogs({ ...scope, owns: () => true, everyProject: true }).logs) {
    const named = new Set<string>();
    await readLog(log, { ...scope, owns: (folder) => !named.add(folder) });
    folders.push(...new Set([...named].map((folder) => (existsSync(folder) ? findRepository(folder).root : folder))));
  }
  const found = tally(folders).map(([path, logs]) => ({ path, logs }));
  const missing = found.filter(({ path }) => !existsSync(path));
  return {
    projects: found.filter((one) => !missing.includes(one)),
    skipped: missing.map(({ path }) => ({ path, reason: 'the project was moved or deleted' })),
  };
}
