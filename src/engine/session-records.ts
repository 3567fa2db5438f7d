import { UsageError, UserError } from '../core/errors';
import { parseMoment } from '../core/records';
import { corrected, recordIds, toTrajectory } from '../core/trajectory/assemble';
import type { Correction, Trajectory } from '../core/trajectory/types';
import { INDEX } from '../storage/analysis-index';
import { liveFile } from '../storage/deliveries';
import { updateEntries } from '../storage/entry-writes';
import type { Project } from '../storage/project';
import { claimStore } from '../storage/store';
import { addTombstones, readTrajectory } from '../storage/trajectories';
import { storeState } from '../storage/trust';
import { afterChange } from './after-change';
import { digestsOf, summaryOf } from './analysis';
import { eraseFromIndex } from './knowledge/erase';
import { updateSessions } from './sessions/update';

/** The session with this id, or with the only id that starts so. */
export async function findSession(project: Project, id: string): Promise<Trajectory> {
  const exact = storeState(project) === 'approved' ? readTrajectory(project.store, id) : undefined;
  if (exact) return exact;
  const matches = (await digestsOf(project)).filter(({ sessionId }) => id !== '' && sessionId.startsWith(id));
  const only = matches.length === 1 && matches[0] ? readTrajectory(project.store, matches[0].sessionId) : undefined;
  if (!only)
    throw new UserError(
      matches.length > 1
        ? `${matches.length} sessions start with "${id}". Give more of the id.`
        : `There is no session "${id}". \`nightshift sessions\` lists them.`,
    );
  return only;
}

/** The correction is kept in the trajectory, and outlasts every later reading of its log. */
export async function correctSession(project: Project, id: string, correction: Correction): Promise<void> {
  const { sessionId } = await findSession(project, id);
  await updateSessions(project, (batch) => {
    const stored = batch.get(sessionId);
    if (!stored) return;
    const merged = {
      outcome: correction.outcome ?? stored.correction?.outcome,
      domain: correction.domain ?? stored.correction?.domain,
    };
    batch.put(stored.source ? toTrajectory(stored, merged) : corrected(stored, merged));
  });
  await afterChange(project);
}

export interface ForgetQuery {
  sessions?: string[];
  before?: string;
  after?: string;
  text?: string;
  all?: boolean;
}

/** The ids of the sessions that meet every condition given. */
export async function sessionsMatching(
  project: Project,
  { sessions = [], before, after, text, all }: ForgetQuery,
): Promise<string[]> {
  if (sessions.length === 0 && !before && !after && !text?.trim() && !all)
    throw new UsageError('Say what to forget: session ids, --before, --after, --text or --all.');
  const [end, start] = [before, after].map((date) => {
    if (date !== undefined && !parseMoment(date))
      throw new UsageError(`"${date}" is not a clear date. Write it with the year first, as in 2026-03-14.`);
    return date && parseMoment(date);
  });
  const named = await Promise.all(sessions.map(async (id) => (await findSession(project, id)).sessionId));
  const holdsText = (sessionId: string): boolean => !text || holds(readTrajectory(project.store, sessionId), text.toLowerCase());
  return (await digestsOf(project))
    .filter(
      ({ sessionId, timestamp }) =>
        (named.length === 0 || named.includes(sessionId)) && (!end || timestamp < end) && (!start || timestamp >= start),
    )
    .map(({ sessionId }) => sessionId)
    .filter(holdsText);
}

function holds(value: unknown, text: string): boolean {
  if (typeof value === 'string') return value.toLowerCase().includes(text);
  return typeof value === 'object' && value !== null && Object.values(value).some((part) => holds(part, text));
}

/** Erases sessions, and all that was derived from them, for good: reading their logs again does not bring them back. */
export async function forgetSessions(project: Project, sessionIds: string[]): Promise<void> {
  if (sessionIds.length === 0) return;
  const gone = new Set(sessionIds);
  await updateSessions(project, async (batch) => {
    for (const trajectory of sessionIds.flatMap((id) => batch.get(id) ?? [])) {
      addTombstones(project.store, [
        { sessionId: trajectory.sessionId, origin: trajectory.source?.origin, recordIds: recordIds(trajectory) },
      ]);
      batch.remove(trajectory.sessionId);
      project.store.remove(liveFile(trajectory.sessionId));
    }
    // A pinned or dismissed lesson outlives its evidence, so what it quotes of these sessions has to go here.
    await updateEntries(project.store, (entries) =>
      entries.flatMap((entry) => {
        if (!entry.mined) return entry.confirmedBy?.length && entry.confirmedBy.every((id) => gone.has(id)) ? [] : entry;
        const evidence = entry.mined.evidence.filter(({ sessionId }) => !gone.has(sessionId));
        const isOnlyTheirs = evidence.length === 0 && (entry.sessions ?? 0) <= entry.mined.evidence.length;
        return isOnlyTheirs ? [] : { ...entry, mined: { ...entry.mined, evidence } };
      }),
    );
  });
  await eraseFromIndex(project);
  await afterChange(project);
}

/** Accepts a store that came from elsewhere. Its indexes are thrown away, since only its records can be looked over. */
export async function approveStore(project: Project): Promise<void> {
  if (storeState(project) !== 'foreign') return;
  for (const derived of [INDEX.folder, 'locks']) project.store.remove(derived);
  claimStore(project);
  await summaryOf(project);
}
