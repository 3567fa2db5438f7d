import { join } from 'node:path';
import { UserError } from '../core/errors';
import { hashOf } from '../core/hash';
import type { Project } from './project';
import { readIfThere, RecordFolder } from './record-folder';
import { listTracked } from './repository';

export const STORE_FILE = 'store.json';
export const REGISTRATION = 'project.json';
export const TEAM_FOLDER = 'team';
/** What a clone may bring without making the store someone else's. Team lessons are approved one by one. */
const SHARED = new Set([TEAM_FOLDER, '.gitignore', '.DS_Store']);

/** `foreign`: this machine did not create it, so it is inert until approved. */
export type StoreState = 'absent' | 'approved' | 'foreign';

export interface Registration {
  path: string;
  approved?: string;
}

export function storeState(project: Project): StoreState {
  const hasContent = project.store
    .list('.')
    .some((name) => !SHARED.has(name) && !name.startsWith(`${STORE_FILE}.`) && !name.startsWith('.gitignore.'));
  if (!hasContent) return 'absent';
  const identity = project.store.text(STORE_FILE) ?? '';
  if (project.registry.cache<Registration>(REGISTRATION)?.approved !== fingerprintOf(project, identity)) {
    // A newer release may lay its store out differently; that is worth saying in place of "not approved".
    if (/^\{\s*"version": ?(?:[2-9]|\d\d)/.test(identity)) project.store.record(STORE_FILE);
    return 'foreign';
  }
  project.store.record(STORE_FILE);
  return 'approved';
}

export function inertStore({ store }: Project): UserError {
  return new UserError(
    `${store.root} was not created on this machine, so it is not used. Look it over and run \`nightshift approve\`, or delete it.`,
  );
}

/** The store's random identity, and the content of any file that git tracks in it: a pull can overwrite ignored files. */
export function fingerprintOf(project: Project, identity: string): string {
  return hashOf(`${identity}\n${trackedFiles(project)}`, 64);
}

// Git's index can be megabytes, and a long-lived process asks before every tool call.
const trackedByStamp = new Map<string, { stamp: string; files: string }>();

function trackedFiles(project: Project): string {
  const stamp = project.gitFolder ? new RecordFolder(project.gitFolder).stamp('index') : '';
  if (trackedByStamp.get(project.key)?.stamp !== stamp)
    trackedByStamp.set(project.key, { stamp, files: findTrackedFiles(project) });
  return trackedByStamp.get(project.key)?.files ?? '';
}

function findTrackedFiles({ root, gitFolder }: Project): string {
  // Git's index names every tracked path, so git itself is started only in a repository that tracks some of ours.
  const index = gitFolder && readIfThere(join(gitFolder, 'index'), 'latin1');
  // Version 4 of the index leaves out the start that a path shares with the one before.
  const ours = index?.[7] === '\x04' ? /ightshift/i : /\.nightshift(?:\0|\/(?!team\/|\.gitignore\0))/i;
  return index && ours.test(index)
    ? listTracked(root, [':(icase).nightshift', `:!.nightshift/${TEAM_FOLDER}`, ':!.nightshift/.gitignore'])
    : '';
}
