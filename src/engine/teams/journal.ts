import { unique } from '../../core/collections';
import { UserError } from '../../core/errors';
import type { Entry, Kind } from '../../core/knowledge/entry';
import type { RunEvent, RunPlan, RunStatus } from '../../core/teams/run-status';
import { redact } from '../../core/text/redact';
import { updateEntries } from '../../storage/entry-writes';
import { withLock } from '../../storage/lock';
import type { Project } from '../../storage/project';
import { ensureStore } from '../../storage/store';
import { writeRecord, writeText } from '../../storage/write';
import { newEntry } from '../knowledge/entries';
import { RUN_FILES, runStatus, type InboxMessage } from './control';

/** What a run tells the outside, and hears from it: its status, events and inbox, and what it adds to the knowledge base. */
export class Journal {
  private readonly learned: Entry[] = [];

  private constructor(
    private readonly project: Project,
    readonly status: RunStatus,
    private readonly onEvent?: (event: RunEvent) => void,
  ) {}

  static async open(
    project: Project,
    { task, problemType, pattern, budget }: RunPlan,
    onEvent?: (event: RunEvent) => void,
  ): Promise<Journal> {
    await ensureStore(project);
    return withLock(project.store, 'run', () => {
      if (runStatus(project)?.state === 'running')
        throw new UserError('A team run is already under way here. See `nightshift status`, or end it with `nightshift stop`.');
      const runId = new Date().toISOString();
      const status: RunStatus = {
        runId,
        pid: process.pid,
        state: 'running',
        task: redact(task),
        problemType,
        pattern,
        budget,
        attempt: 0,
        nodes: [],
        spentUsd: 0,
        quality: null,
        files: [],
      };
      for (const name of [RUN_FILES.events, RUN_FILES.inbox]) writeText(project.store, name, '');
      const journal = new Journal(project, status, onEvent);
      journal.update({});
      return journal;
    });
  }

  update(change: Partial<RunStatus>): void {
    writeRecord(this.project.store, RUN_FILES.status, Object.assign(this.status, change));
  }

  event(type: RunEvent['type'], text: string): void {
    const event = { at: new Date().toISOString(), runId: this.status.runId, type, text: redact(text) };
    this.project.store.append(RUN_FILES.events, event);
    this.onEvent?.(event);
  }

  inbox(): InboxMessage[] {
    return this.project.store.lines<InboxMessage>(RUN_FILES.inbox);
  }

  learn(kind: Kind, text: string): void {
    this.learned.push(newEntry(text, kind, 'run', this.status.runId));
  }

  saveLearned(): Promise<void> {
    return updateEntries(this.project.store, (entries) => {
      const byId = new Map(entries.map((entry) => [entry.id, entry]));
      for (const entry of this.learned.splice(0)) {
        const known = byId.get(entry.id) ?? entry;
        byId.set(entry.id, {
          ...known,
          updatedAt: entry.updatedAt,
          confirmedBy: unique([...(known.confirmedBy ?? []), this.status.runId]),
        });
      }
      return [...byId.values()];
    });
  }
}
