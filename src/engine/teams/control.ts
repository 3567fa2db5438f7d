import { setTimeout as sleep } from 'node:timers/promises';
import { diffOf } from '../../agents/worktree';
import { UserError } from '../../core/errors';
import type { RunEvent, RunStatus } from '../../core/teams/run-status';
import { redact } from '../../core/text/redact';
import { isAlive } from '../../storage/replace-file';
import type { Project } from '../../storage/project';
import { storeState } from '../../storage/trust';

export const RUN_FILES = { status: 'status.json', events: 'events.jsonl', inbox: 'inbox.jsonl' };

export interface InboxMessage {
  type: 'note' | 'stop';
  text?: string;
}

/** The running team run, or the last one. */
export function runStatus(project: Project): RunStatus | undefined {
  const status = storeState(project) === 'approved' ? project.store.cache<RunStatus>(RUN_FILES.status) : undefined;
  return status?.state === 'running' && !isAlive(status.pid)
    ? { ...status, state: 'ended', reason: 'Its process was killed.' }
    : status;
}

export function runEvents(project: Project): RunEvent[] {
  return runStatus(project) ? project.store.lines<RunEvent>(RUN_FILES.events) : [];
}

export function runDiff(project: Project): string {
  const { base, branch } = runStatus(project) ?? {};
  return base && branch ? diffOf(project.root, base, branch) : '';
}

function send(project: Project, message: InboxMessage): void {
  if (runStatus(project)?.state !== 'running') throw new UserError('No team run is under way.');
  project.store.append(RUN_FILES.inbox, message);
}

/** The note reaches every node that starts after it. */
export function injectNote(project: Project, text: string): void {
  send(project, { type: 'note', text: redact(text) });
}

/** Returns once the run has ended and its agents are gone. */
export async function stopRun(project: Project): Promise<RunStatus | undefined> {
  send(project, { type: 'stop' });
  for (let waited = 0; runStatus(project)?.state === 'running'; waited += 50) {
    if (waited > 30_000)
      throw new UserError(`The run did not stop within 30 seconds. Its process id is ${runStatus(project)?.pid}.`);
    await sleep(50);
  }
  return runStatus(project);
}
