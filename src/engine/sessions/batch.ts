import { writeFileSync } from 'node:fs';
import { getOrAdd } from '../../core/collections';
import { RECENT_SESSIONS } from '../../core/score/history';
import { byStart, type Digest } from '../../core/trajectory/digest';
import type { Trajectory } from '../../core/trajectory/types';
import type { Notes } from '../../core/lessons/rule';
import { INDEX } from '../../storage/analysis-index';
import type { RecordFolder } from '../../storage/record-folder';
import { readTrajectory, trajectoryFile } from '../../storage/trajectories';
import { writeText } from '../../storage/write';
import { prepare, type Prepared } from './prepare';

export interface OriginLine {
  origin: string;
  sessionId: string;
}

/** The changes that one holder of the store's lock makes to trajectories, for the analysis that follows. */
export class Batch {
  readonly changed = new Map<string, Digest & { notes?: Notes }>();
  readonly added = new Set<string>();
  readonly removed = new Set<string>();
  readonly newOrigins: OriginLine[] = [];
  private readonly families = new Map<string, Set<string>>();
  private knownOrigins?: string;
  private isMarked = false;

  constructor(readonly store: RecordFolder) {}

  get isEmpty(): boolean {
    return this.changed.size === 0 && this.removed.size === 0;
  }

  has(sessionId: string): boolean {
    return this.store.stamp(trajectoryFile(sessionId)) !== '';
  }

  get(sessionId: string): Trajectory | undefined {
    return readTrajectory(this.store, sessionId);
  }

  put(trajectory: Trajectory): void {
    this.putPrepared(prepare(trajectory));
  }

  putPrepared({ json, digest }: Prepared, isNew = !this.has(digest.sessionId)): void {
    const { sessionId, origin } = digest;
    const file = trajectoryFile(sessionId);
    if (!isNew && this.store.text(file) === json) return;
    this.markUnfinished();
    writeText(this.store, file, json);
    if (isNew && !this.removed.delete(sessionId)) this.added.add(sessionId);
    this.changed.set(sessionId, digest);
    if (origin && !this.familyOf(origin).has(sessionId)) {
      this.familyOf(origin).add(sessionId);
      this.newOrigins.push({ origin, sessionId });
    }
    if (this.changed.size % (4 * RECENT_SESSIONS) === 0) this.dropOldNotes();
  }

  remove(sessionId: string): void {
    if (!this.has(sessionId)) return;
    this.markUnfinished();
    this.store.remove(trajectoryFile(sessionId));
    this.changed.delete(sessionId);
    if (!this.added.delete(sessionId)) this.removed.add(sessionId);
  }

  /** The stored sessions that began with the same record: an original and its forks. */
  familyOf(origin: string): Set<string> {
    return getOrAdd(this.families, origin, () => {
      // Searching the text is far quicker than parsing thousands of lines to find one.
      const text = (this.knownOrigins ??= this.store.text(INDEX.origins) ?? '');
      const needle = JSON.stringify({ origin }).slice(0, -1);
      const lines = text.includes(needle) ? text.split('\n').filter((line) => line.startsWith(needle)) : [];
      return new Set(lines.map((line) => (JSON.parse(line) as OriginLine).sessionId));
    });
  }

  markUnfinished(): void {
    if (!this.isMarked) writeFileSync(this.store.prepare(INDEX.unfinished), '');
    this.isMarked = true;
  }

  /** Only the latest sessions are mined, so a large import need not hold the notes of all. */
  private dropOldNotes(): void {
    for (const digest of [...this.changed.values()].sort(byStart).slice(0, -RECENT_SESSIONS)) digest.notes = undefined;
  }
}
