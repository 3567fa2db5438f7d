import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { fromInterchange, interchangeSchema, toInterchange } from '../core/trajectory/interchange';
import type { Project } from '../storage/project';
import { readTrajectory } from '../storage/trajectories';
import { afterChange } from './after-change';
import { digestsOf, summaryOf } from './analysis';
import { readInputFile } from './input-file';
import type { LearnResult } from './learn';
import { Ingest } from './sessions/ingest';
import { prepare } from './sessions/prepare';
import { updateSessions } from './sessions/update';

/** Imports trajectories. One whose id is already stored replaces an earlier import, never a session read from its own log. */
export async function importTrajectories(project: Project, path: string): Promise<LearnResult> {
  const { records, skipped } = readInputFile(path, interchangeSchema);
  if (records.length === 0) return { sessions: (await summaryOf(project)).sessions, added: 0, skipped, changed: false };
  const { snapshot, batch } = await updateSessions(project, async (own) => {
    const ingest = new Ingest(project, own);
    const places = new Map<string, string>();
    for (const { where, value } of records) {
      const earlier = places.get(value.sessionId);
      if (earlier) skipped.push({ path, reason: `${earlier}: replaced by ${where}, which has the same sessionId` });
      places.set(value.sessionId, where);
      if (ingest.isForgotten(value.sessionId)) skipped.push({ path, reason: `${where}: this session was forgotten` });
      else ingest.add(prepare(fromInterchange(value)));
      if (places.size % 500 === 0) await yieldToEvents();
    }
  });
  await afterChange(project);
  return { sessions: snapshot.summary.sessions, added: batch.added.size, skipped, changed: !batch.isEmpty };
}

export async function* exportTrajectories(project: Project): AsyncGenerator<object> {
  for (const { sessionId } of await digestsOf(project)) {
    const trajectory = readTrajectory(project.store, sessionId);
    if (trajectory) yield toInterchange(trajectory);
  }
}
