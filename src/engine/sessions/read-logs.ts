import { UserError } from '../../core/errors';
import { INDEX, type SourceEntry, type Sources } from '../../storage/analysis-index';
import type { Project } from '../../storage/project';
import { storeState } from '../../storage/trust';
import { writeCache } from '../../storage/write';
import { Ingest } from './ingest';
import { preparer, type Prepared, type PreparedLog, type ReadingJob } from './prepare';
import type { SharedJob } from './shared-job';
import { updateSessions, type Update } from './update';

const ORPHAN = { isOrphan: true, problems: ["a subagent's log whose session was not found"] };

export interface ReadingControls {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
  force?: boolean;
}

/** Reads logs into the store, noting in `sources` what each held. Returns nothing, and creates nothing, if there is nothing to store. */
export async function readLogs(
  project: Project,
  shared: SharedJob,
  sources: Sources,
  { signal, onProgress, force }: ReadingControls,
): Promise<Update | undefined> {
  const { job } = shared;
  if (storeState(project) === 'absent' && !(await holdsASession(job, sources))) return undefined;

  const work: Parameters<typeof updateSessions>[1] = async (batch) => {
    const ingest = new Ingest(project, batch);
    const children = new Map<Prepared, SourceEntry>();
    let done = 0;
    const take = (result: PreparedLog): void => {
      const entry = (sources.logs[result.log.path] = entryOf(result));
      for (const session of result.sessions) {
        if (session.parentId) children.set(session, entry);
        else reporting(entry, () => ingest.add(session));
      }
      onProgress?.(++done, job.logs.length);
    };
    await shared.readAll(preparer(job), take, signal);
    for (const orphan of ingest.attach([...children.keys()])) {
      Object.assign(children.get(orphan) ?? {}, ORPHAN);
    }
  };
  return updateSessions(project, work, { force, afterwards: () => writeCache(project.store, INDEX.sources, sources) });
}

async function holdsASession(job: ReadingJob, sources: Sources): Promise<boolean> {
  const read = preparer(job);
  for (const log of job.logs.toReversed()) {
    const result = await read(log);
    if (result.sessions.some(({ parentId }) => !parentId)) return true;
    sources.logs[log.path] = { ...entryOf(result), ...(result.sessions.length > 0 && ORPHAN) };
  }
  return false;
}

function entryOf({ log, agent, sessions, records, notUnderstood, problems, retry }: PreparedLog): SourceEntry {
  const own = sessions.filter(({ parentId }) => !parentId).length;
  return {
    stamp: retry ? '' : log.stamp,
    agent,
    sessions: own,
    records,
    notUnderstood,
    problems: problems.length > 0 ? problems : undefined,
  };
}

/** A record that must not be overwritten costs only its own session. */
function reporting(entry: SourceEntry, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    entry.problems = [...(entry.problems ?? []), error.message];
    entry.stamp = '';
  }
}
