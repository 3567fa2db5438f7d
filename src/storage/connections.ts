import type { Project } from './project';

export const CONNECTIONS = 'connections.json';

export type PriorsPlace = 'personal' | 'shared';

export interface Connections {
  agents: Record<string, PriorsPlace>;
  /** The checkouts that have been set up. */
  checkouts: string[];
  /** By absolute path: what was written there, so that it can be undone exactly. */
  files: Record<string, { hash: string; inserted: [number, number][]; created: boolean }>;
  /** Folders that we made, to be removed again when they are empty. */
  folders: string[];
}

export function readConnections({ registry }: Project): Connections {
  return { agents: {}, checkouts: [], files: {}, folders: [], ...registry.record<Connections>(CONNECTIONS) };
}
