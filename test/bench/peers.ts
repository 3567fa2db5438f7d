import { execSync } from 'node:child_process';
import path from 'node:path';
import { ROOT, write } from '../support/scratch';

/** Installs the packages that NightShift is timed against, apart from its own, and returns their `node_modules`. */
export function installPeer(name, packages) {
  const cwd = path.dirname(write(path.join(ROOT, '.cache/peers', name, 'package.json'), '{}'));
  execSync(`npm install --silent --ignore-scripts ${packages}`, { cwd });
  return path.join(cwd, 'node_modules');
}
