import { UserError } from '../core/errors';
import { hashOf } from '../core/hash';
import type { Trajectory } from '../core/trajectory/types';
import { FORMAT_VERSION, type RecordFolder } from './record-folder';

export const TRAJECTORIES = 'trajectories';
const FORGOTTEN = 'forgotten.jsonl';

/** Stays behind for a forgotten session, so that neither its log nor a fork of it brings it back. */
export interface Tombstone {
  sessionId: string;
  origin?: string;
  recordIds: string[];
}

/** A file name for any session id. The hash keeps ids apart that differ only in letter case or punctuation. */
export function fileStem(sessionId: string): string {
  const plain = sessionId
    .toLowerCase()
    .replace(/[^a-z0-9_-]+/g, '_')
    .slice(0, 80);
  return plain === sessionId && plain.length > 4 ? plain : `${plain}.${hashOf(sessionId, 10)}`;
}

export function trajectoryFile(sessionId: string): string {
  return `${TRAJECTORIES}/${fileStem(sessionId)}.json`;
}

/** The interchange fields first, then one step a line, so that the file reads and diffs well. */
export function serialise(trajectory: Trajectory): string {
  const { sessionId, domain, toolChain, outcome, turnsToCompletion, timestamp, messages, steps, subagents, ...rest } = trajectory;
  const head = JSON.stringify({
    version: FORMAT_VERSION,
    sessionId,
    domain,
    toolChain,
    outcome,
    turnsToCompletion,
    timestamp,
    ...rest,
  });
  const list = (items: object[]): string => `[${items.map((item) => `\n  ${JSON.stringify(item)}`).join(',')}]`;
  return `${head.slice(0, -1)},\n"messages":${list(messages)},\n"steps":${list(steps)},\n"subagents":${list(subagents)}}\n`;
}

export function readTrajectoryFile(store: RecordFolder, name: string): Trajectory | undefined {
  const trajectory = store.record<Trajectory>(name);
  const isWhole =
    trajectory &&
    typeof trajectory.sessionId === 'string' &&
    [trajectory.steps, trajectory.messages, trajectory.subagents, trajectory.toolChain].every(Array.isArray);
  if (trajectory && !isWhole) throw new UserError(`${store.path(name)} is not a trajectory. Repair or remove it.`);
  return trajectory;
}

export function readTrajectory(store: RecordFolder, sessionId: string): Trajectory | undefined {
  return readTrajectoryFile(store, trajectoryFile(sessionId));
}

export function trajectoryFiles(store: RecordFolder): string[] {
  return store
    .list(TRAJECTORIES)
    .filter((name) => name.endsWith('.json'))
    .map((name) => `${TRAJECTORIES}/${name}`);
}

export function readTombstones(store: RecordFolder): Tombstone[] {
  return store.lines<Tombstone>(FORGOTTEN);
}

export function addTombstones(store: RecordFolder, tombstones: Tombstone[]): void {
  store.append(FORGOTTEN, ...tombstones.map((tombstone) => ({ version: FORMAT_VERSION, ...tombstone })));
}
