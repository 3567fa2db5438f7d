import type { TieredEntry } from '../core/knowledge/entry';
import { fixesFor, risksOf, type Whereabouts } from '../core/lessons/predict';
import { portablePath, projectPath } from '../core/text/paths';
import { describeCall } from '../core/trajectory/call';
import type { Project } from '../storage/project';
import { visibleLessons } from './knowledge/visible';

export interface Question {
  command?: string;
  file?: string;
  error?: string;
}

export function whereaboutsOf({ checkout }: Project, cwd: string): Whereabouts {
  const root = portablePath(checkout);
  return { root, folder: projectPath(cwd, root) };
}

/** Known risks of a command or file, and known fixes for an error. Empty when unsure. */
export function predict(project: Project, { command, file, error }: Question, cwd = project.checkout): TieredEntry[] {
  const lessons = visibleLessons(project);
  const place = whereaboutsOf(project, cwd);
  const calls = [...(command ? [describeCall('bash', command)] : []), ...(file ? [describeCall('read', file)] : [])];
  const fixes = error ? fixesFor(error, lessons, place, calls[0]) : [];
  return [...new Set([...fixes, ...calls.flatMap((call) => risksOf(call, lessons, place))])];
}
