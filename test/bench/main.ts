import os from 'node:os';
import { runParts } from '../support/public-data';
import { actions } from './actions';
import { agents } from './agents';
import { commands } from './commands';
import { editor } from './editor';
import { learn } from './learn';
import { search } from './search';

console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${process.platform}, Node ${process.versions.node}. Medians.`,
);
// The parts share their stores, and `commands` comes last because it merges entries away.
void runParts('bench', { learn, search, editor, actions, agents, commands }).then(() => process.exit());
