import { startQuickly } from '../engine/quick-start';

const [, , command, ...rest] = process.argv;
// Hooks run before every prompt, so they have a small bundle of their own and never load the argument parser.
startQuickly(command === 'hook' || (command === 'mcp' && rest.length === 0) ? command : 'commands');
