import { execSync } from 'node:child_process';

/** Runs npm through the shell, which Windows needs. The arguments are our own constants. */
export function npm(line, options = {}) {
  return execSync(`npm ${line}`, { stdio: ['ignore', 'inherit', 'inherit'], ...options });
}
