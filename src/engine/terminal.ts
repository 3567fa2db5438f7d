import { excerpt } from '../core/text/redact';
import { toTrajectory } from '../core/trajectory/assemble';
import { checkIn, withTerminalRuns } from '../core/trajectory/terminal';
import type { Trajectory } from '../core/trajectory/types';
import { LIVE, TERMINAL_LOG } from '../storage/deliveries';
import type { Project } from '../storage/project';
import { storeState } from '../storage/trust';
import { latestSessionOf } from './live';
import { updateSessions } from './sessions/update';

const JUST_AFTER_MS = 10 * 60_000;
// 126 and 127 mean that the command never ran; higher codes, that a signal ended it.
const FIRST_NON_VERDICT = 126;

/** A command that an agent ran in one of the editor's terminals. It waits for its session's log if that is not written yet. */
export async function noteAgentCommand(project: Project, line: string, exitCode: number): Promise<void> {
  if (storeState(project) !== 'approved') return;
  const run = { command: excerpt(line, 600), exitCode, at: new Date().toISOString() };
  project.store.append(`${LIVE}/${TERMINAL_LOG}${run.at.slice(0, 10)}.jsonl`, run);
  await changeLatest(project, (session) => withTerminalRuns(session, [...(session.terminalRuns ?? []), run]));
}

/** A command that the user typed. Only a check just after a session is kept, as evidence for its outcome. */
export async function noteUserCommand(project: Project, line: string, exitCode: number): Promise<void> {
  const command = exitCode < FIRST_NON_VERDICT ? checkIn(line) : undefined;
  if (!command) return;
  await changeLatest(project, (session) => ({
    ...session,
    userChecks: [...(session.userChecks ?? []), { command, exitCode, at: new Date().toISOString() }],
  }));
}

async function changeLatest(project: Project, change: (session: Trajectory) => Trajectory): Promise<void> {
  const latest = await latestSessionOf(project);
  if (!latest || Date.now() - Date.parse(latest.endedAt) > JUST_AFTER_MS) return;
  await updateSessions(project, (batch) => {
    const stored = batch.get(latest.sessionId);
    if (stored?.source) batch.put(toTrajectory(change(stored), stored.correction));
  });
}
