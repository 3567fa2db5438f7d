import picomatch from 'picomatch';
import type { Settings } from '../../core/settings';
import { portablePath } from '../../core/text/paths';
import { toTrajectory } from '../../core/trajectory/assemble';
import { digestOf, type NotedDigest } from '../../core/trajectory/digest';
import type { Session, Step, Trajectory } from '../../core/trajectory/types';
import type { Log } from '../../readers/discover';
import { readLog, type LogContents } from '../../readers/read-log';
import { openProject, type Environment } from '../../storage/project';
import { serialise } from '../../storage/trajectories';
import { scopeOf } from './scope';

/** A trajectory with all the work done that needs no store, in a form that passes cheaply between threads. */
export interface Prepared {
  json: string;
  digest: NotedDigest;
  parentId?: string;
}

export interface PreparedLog extends Omit<LogContents, 'sessions'> {
  log: Log;
  sessions: Prepared[];
}

/** All that another thread needs to read logs as this one does. */
export interface ReadingJob extends Environment {
  folder: string;
  logs: Log[];
  /** Take every session, whichever folder it ran in. */
  anyFolder: boolean;
  settings: Settings;
}

export function prepare(trajectory: Trajectory): Prepared {
  return { json: serialise(trajectory), digest: digestOf(trajectory), parentId: trajectory.parentId };
}

export function preparer(job: ReadingJob): (log: Log) => Promise<PreparedLog> {
  const { checkouts, owns, rootOf } = scopeOf(openProject(job.folder, job));
  const scope = { checkouts, rootOf, owns: job.anyFolder ? undefined : owns };
  const globs = job.settings.excludePaths.map(portablePath).flatMap((glob) => [glob, `${glob}/**`]);
  const isExcluded = globs.length > 0 ? picomatch(globs, { dot: true }) : undefined;
  const isWanted = ({ agent, root = '', source }: Session): boolean =>
    !job.settings.excludeAgents.includes(agent) &&
    ![root, portablePath(source?.path ?? '')].some((path) => path && isExcluded?.(path));
  return async (log) => {
    const contents = await readLog(log, scope);
    const sessions = contents.sessions
      .filter(isWanted)
      .map((session) => (isExcluded ? withoutPaths(session, isExcluded) : session));
    return { ...contents, log, sessions: sessions.map((session) => prepare(toTrajectory(session))) };
  };
}

/** Of a step that touches an excluded path, only the tool and how it ended are kept. */
function withoutPaths(session: Session, isExcluded: (path: string) => boolean): Session {
  const touches = ({ files = [], cwd = '', input, output = '' }: Step): boolean =>
    [...files, cwd, ...`${input} ${output}`.split(/[\s"'=:;|&<>()]+/)].some(
      (path) => path && isExcluded(path.replace(`${session.root}/`, '').replace(/^\.\//, '')),
    );
  const clean = (steps: Step[]): Step[] =>
    steps.map((step) =>
      touches(step) ? { id: step.id, tool: step.tool, input: '', isError: step.isError, unsettled: step.unsettled } : step,
    );
  return {
    ...session,
    steps: clean(session.steps),
    subagents: session.subagents.map((subagent) => ({ ...subagent, steps: clean(subagent.steps) })),
  };
}
