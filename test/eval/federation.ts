import path from 'node:path';
import { plantedHistory, workHistory } from '../support/histories';
import { HISTORIES, printTable } from '../support/public-data';
import { filesUnder, Scratch, scratchFolder } from '../support/scratch';
import { learned } from './learned';

/** Federates both real histories with generated projects, and looks for one project's files and folders anywhere else. */
export function federation(data) {
  const home = scratchFolder();
  const generated = [1, 2, 3].map((seed) => {
    const project = new Scratch({ home, name: `generated-${seed}` }).log(...workHistory(20, { seed }));
    project.import(plantedHistory(200, { seed }));
    project.learn();
    return project;
  });
  const real = HISTORIES.map((name) => new Scratch({ home, name }));
  for (const [index, name] of HISTORIES.entries()) real[index].learn('--from', data.history(name));
  const empty = new Scratch({ home });
  const global = JSON.stringify([filesUnder(path.join(home, '.nightshift/kb')), empty.json('patterns', '--global')]);

  const rows = HISTORIES.map((name, index) => {
    const files = learned(data, name).trajectories.flatMap(({ steps }) => steps.flatMap((step) => step.files ?? []));
    const names = [...new Set([name, ...files, ...files.map((file) => path.posix.dirname(file))])].filter(
      (one) => one === name || one.includes('/'),
    );
    const ownPriors = (other) =>
      HISTORIES[real.indexOf(other)] ? learned(data, HISTORIES[real.indexOf(other)]).project.json('priors').text : '';
    const others = [...generated, ...real.toSpliced(index, 1), empty].map((other) => [
      other.json('priors').text,
      ownPriors(other),
    ]);
    const leaked = names.filter(
      (one) => global.includes(one) || others.some(([federated, alone]) => federated.includes(one) && !alone.includes(one)),
    );
    return [name, names.length, leaked.join(', ') || 'none'];
  });
  printTable(
    `Federation, with ${empty.json('lessons').length} lesson made global`,
    ['History', 'Paths and names checked', 'Found elsewhere'],
    rows,
  );
}
