import { basename } from 'node:path';
import { filesReadBy } from '../../agents/instruction-files';
import { groupBy, unique } from '../../core/collections';
import {
  compareLineage,
  corrected,
  mergeSubagents,
  recordIds,
  supersedes,
  toTrajectory,
  withoutCopied,
} from '../../core/trajectory/assemble';
import { withTerminalRuns } from '../../core/trajectory/terminal';
import type { Session, TerminalRun, Trajectory } from '../../core/trajectory/types';
import { LIVE, liveFile, PUBLISHED, readTellings, TERMINAL_LOG, type Publication } from '../../storage/deliveries';
import type { Project } from '../../storage/project';
import { parseObject } from '../../storage/record-folder';
import { readTombstones, trajectoryFile, type Tombstone } from '../../storage/trajectories';
import type { Batch } from './batch';
import type { Prepared } from './prepare';

/** Merges sessions into the store so that the result does not depend on the order in which they arrive. */
export class Ingest {
  private readonly tombstones: Tombstone[];
  private readonly forgotten: Set<string>;
  private readonly told: Set<string>;
  private readonly publications: Publication[];
  private readonly terminalRuns: TerminalRun[];

  constructor(
    private readonly project: Project,
    private readonly batch: Batch,
  ) {
    this.tombstones = readTombstones(project.store);
    this.forgotten = new Set(this.tombstones.map(({ sessionId }) => sessionId));
    this.told = new Set(project.store.list(LIVE));
    this.publications = project.store.lines<Publication>(PUBLISHED);
    this.terminalRuns = project.store
      .list(LIVE)
      .flatMap((name) => (name.startsWith(TERMINAL_LOG) ? project.store.lines<TerminalRun>(`${LIVE}/${name}`) : []));
  }

  isForgotten(sessionId: string): boolean {
    return this.forgotten.has(sessionId);
  }

  add(prepared: Prepared): void {
    const { batch } = this;
    const { sessionId, origin } = prepared.digest;
    if (this.isForgotten(sessionId)) return;
    const relatives = origin ? [...batch.familyOf(origin)].filter((id) => id !== sessionId) : [];
    const forgottenIds = this.tombstones.flatMap((tombstone) =>
      origin && tombstone.origin === origin ? tombstone.recordIds : [],
    );
    const wasTold = this.publications.length > 0 || this.terminalRuns.length > 0 || this.told.has(basename(liveFile(sessionId)));
    if (!batch.has(sessionId) && relatives.length === 0 && forgottenIds.length === 0 && !wasTold)
      return batch.putPrepared(prepared, true);

    const next = JSON.parse(prepared.json) as Trajectory;
    // A damaged record is replaced by what the log still shows. One from a newer release is an error.
    const stored = parseObject(batch.store.text(trajectoryFile(sessionId))) ? batch.get(sessionId) : undefined;
    if (stored && !supersedes(next, stored)) return;
    if (!next.source) return batch.put(corrected(next, stored?.correction));
    const source = { ...next.source, createdAt: Math.min(next.source.createdAt, stored?.source?.createdAt ?? Infinity) };
    const merged = {
      ...withTerminalRuns(next, [...(stored?.terminalRuns ?? []), ...this.terminalRuns]),
      source,
      ...this.deliveriesTo(next, stored),
      userChecks: stored?.userChecks,
      correction: stored?.correction,
    };
    merged.subagents = mergeSubagents(stored?.subagents ?? [], next.subagents);

    const known = new Set(forgottenIds);
    for (const member of [merged, ...relatives.flatMap((id) => batch.get(id) ?? [])].sort(compareLineage)) {
      const own = withoutCopied(member, known);
      for (const id of recordIds(member)) known.add(id);
      if (own.steps.length === 0 && !own.messages.some(({ text }) => text)) batch.remove(member.sessionId);
      else if (member === merged || own !== member) batch.put(toTrajectory(own, member.correction));
    }
  }

  /** Files subagents' own logs under their sessions, and returns those whose session is not in the store. */
  attach(children: Prepared[]): Prepared[] {
    const parents = new Map(children.map(({ digest, parentId }) => [digest.sessionId, parentId]));
    const rootOf = ({ parentId }: Prepared): string => {
      let id = parentId ?? '';
      for (let depth = 0; depth < 10 && parents.get(id); depth++) id = parents.get(id) ?? id;
      return id;
    };
    return [...groupBy(children, rootOf)].flatMap(([parentId, own]) => {
      const parent = this.batch.get(parentId);
      if (!parent) return this.isForgotten(parentId) ? [] : own;
      const inherited = new Set(recordIds(parent));
      const subagents = own
        .map(({ json }) => withoutCopied(JSON.parse(json) as Trajectory, inherited))
        .map(({ sessionId, steps, usage }) => ({ id: sessionId, steps, usage }));
      this.batch.put({ ...parent, subagents: mergeSubagents(parent.subagents, subagents) });
      return [];
    });
  }

  /** Only what arrived before the agent acted counts as delivered: a warning comes with the result, too late to prevent. */
  private deliveriesTo(
    { sessionId, agent, timestamp }: Session,
    stored: Session | undefined,
  ): Pick<Session, 'delivered' | 'arm'> {
    const tellings = readTellings(this.project.store, sessionId).filter(
      ({ channel }) => channel !== 'warning' && channel !== 'fix',
    );
    const files = this.publications.length > 0 ? filesReadBy(agent, this.project.root) : [];
    const inFiles = files.flatMap(
      (name) => this.publications.findLast(({ at, file }) => file === name && at <= timestamp)?.lessonIds ?? [],
    );
    const delivered = unique([...(stored?.delivered ?? []), ...inFiles, ...tellings.flatMap(({ lessonIds }) => lessonIds)]);
    return { delivered: delivered.length > 0 ? delivered : undefined, arm: tellings.find(({ arm }) => arm)?.arm ?? stored?.arm };
  }
}
