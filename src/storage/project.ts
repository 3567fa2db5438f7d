import { join } from 'node:path';
import { hashOf } from '../core/hash';
import { homesOf } from './home';
import { RecordFolder } from './record-folder';
import { findRepository, type Repository } from './repository';

export interface Environment {
  env: Record<string, string | undefined>;
  editorUserFolder?: string;
}

export interface Project extends Repository, Environment {
  key: string;
  /** The user's home folder. */
  home: string;
  /** The project's `.nightshift/`. */
  store: RecordFolder;
  /** The global tier. */
  global: RecordFolder;
  /** What the global tier holds about this project: approvals, settings and connections. A clone cannot write here. */
  registry: RecordFolder;
}

export function openProject(folder: string, environment: Environment = { env: process.env }): Project {
  const repository = findRepository(folder);
  const { home, globalRoot } = homesOf(environment.env);
  const global = new RecordFolder(globalRoot);
  const key = hashOf(process.platform === 'win32' ? repository.root.toLowerCase() : repository.root);
  const usual = join(repository.root, '.nightshift');
  // In the home folder the two tiers would be the same folder.
  const store = new RecordFolder(usual === global.root ? global.path('home-project') : usual, true);
  return {
    ...repository,
    ...environment,
    key,
    home,
    store,
    global,
    registry: new RecordFolder(global.path(join('projects', key))),
  };
}
