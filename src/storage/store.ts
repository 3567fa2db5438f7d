import { randomUUID } from 'node:crypto';
import { withLock } from './lock';
import type { Project } from './project';
import { FORMAT_VERSION } from './record-folder';
import { fingerprintOf, inertStore, REGISTRATION, STORE_FILE, storeState, TEAM_FOLDER, type Registration } from './trust';
import { writeRecord, writeText } from './write';

const GITIGNORE = `# Only team lessons are shared.\n*\n!/${TEAM_FOLDER}/\n!/${TEAM_FOLDER}/*.json\n`;

/** Makes sure that there is a store to write to. Call it only when there is something to store. */
export async function ensureStore(project: Project): Promise<void> {
  if (storeState(project) === 'approved') return;
  await withLock(project.registry, 'create', () => {
    const state = storeState(project);
    if (state === 'foreign') throw inertStore(project);
    if (state === 'absent') claimStore(project);
  });
}

/** Gives the store a fresh identity and approves it. The approval is written first, so a kill between the two leaves no foreign store. */
export function claimStore(project: Project): void {
  const identity = `${JSON.stringify({ version: FORMAT_VERSION, id: randomUUID() })}\n`;
  if (project.store.text('.gitignore') !== GITIGNORE) writeText(project.store, '.gitignore', GITIGNORE);
  writeRecord(project.registry, REGISTRATION, {
    path: project.root,
    approved: fingerprintOf(project, identity),
  } satisfies Registration);
  writeText(project.store, STORE_FILE, identity, true);
}
