import { createRequire } from 'node:module';

// Hooks run before every prompt, so they have a small bundle of their own and never load the argument parser.
const bundle =
  process.argv[2] === 'hook'
    ? './hook.js'
    : process.argv[2] === 'mcp' && process.argv.length === 3
      ? './mcp.js'
      : './commands.js';
createRequire(__filename)(bundle);
