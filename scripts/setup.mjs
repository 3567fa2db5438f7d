// Installs the dependencies when they are missing or the lock file has changed. With "agents", those of the agent tests.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { npm } from './npm.mjs';

const isAgents = process.argv[2] === 'agents';
const folder = isAgents ? 'test/agents' : '.';
const [lock, installed] = [join(folder, 'package-lock.json'), join(folder, 'node_modules', '.installed-lock')];

if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lock))) {
  npm('ci --include=dev --ignore-scripts --loglevel=error', { cwd: folder });
  // Install scripts are off, and this one only links Claude Code's binary into place.
  if (isAgents) execFileSync(process.execPath, ['node_modules/@anthropic-ai/claude-code/install.cjs'], { cwd: folder });
  copyFileSync(lock, installed);
}
