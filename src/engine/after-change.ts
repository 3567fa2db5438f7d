import { UserError } from '../core/errors';
import type { Problem } from '../core/trajectory/types';
import { CONNECTIONS } from '../storage/connections';
import type { Project } from '../storage/project';
import { federate } from './federation/federate';
import { tidy as runLibrarian } from './knowledge/librarian';

/** What follows any change to sessions or lessons. A step that cannot be done is reported, and the others still run. */
export async function afterChange(project: Project, { tidy = true } = {}): Promise<Problem[]> {
  const steps: [string, () => unknown][] = [
    [project.store.root, () => tidy && runLibrarian(project, { scope: 'lessons' })],
    [project.global.root, () => federate(project)],
    [project.root, async () => project.registry.stamp(CONNECTIONS) && (await import('./connect')).refreshConnections(project)],
  ];
  const problems: Problem[] = [];
  for (const [path, step] of steps) {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push({ path, reason: error.message });
    }
  }
  return problems;
}
