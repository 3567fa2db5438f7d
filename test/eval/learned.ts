import fs from 'node:fs';
import { Scratch } from '../support/scratch';

const stores = new Map();

/** A scratch project that has learned one of the real histories, with its trajectories oldest first. */
export function learned(data, name) {
  if (!stores.has(name)) {
    const project = new Scratch({ name });
    project.learn('--from', data.history(name));
    const folder = '.nightshift/trajectories';
    const trajectories = fs.readdirSync(project.path(folder)).map((file) => JSON.parse(project.read(`${folder}/${file}`)));
    stores.set(name, { project, trajectories: trajectories.sort((a, b) => a.timestamp.localeCompare(b.timestamp)) });
  }
  return stores.get(name);
}
