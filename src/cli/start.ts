import { runCli } from './program';

// `nightshift sessions | head` closes the pipe early, which is no failure.
process.stdout.on('error', () => process.exit(0));
void runCli(process.argv.slice(2)).then((code) => (process.exitCode = code));
