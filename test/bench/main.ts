import os from 'node:os';
import { runParts } from '../support/public-data';
import { agents } from './agents';
import { commands } from './commands';
import { editor } from './editor';
import { learn } from './learn';
import { search } from './search';

console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${process.platform}, Node ${process.versions.node}. Medians.`,
);
void runParts('bench', { learn, commands, agents, search, editor }).then(() => process.exit());
