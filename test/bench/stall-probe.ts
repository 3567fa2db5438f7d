import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, scratchFolder, write } from '../support/scratch';

const TICK_MS = 5;

/** A second extension, which notes how late its timer fires. That counts every extension's work, so it errs on the high side. */
export function stallProbe() {
  const cwd = scratchFolder();
  const [file, stalls] = [path.join(cwd, 'probe.vsix'), write(path.join(scratchFolder(), 'stalls'), '')];
  const manifest = { name: 'probe', publisher: 'bench', version: '1.0.0', engines: { vscode: '^1.101.0' } };
  write(
    path.join(cwd, 'package.json'),
    JSON.stringify({ ...manifest, main: 'main.js', files: ['main.js'], activationEvents: ['onStartupFinished'] }),
  );
  write(
    path.join(cwd, 'main.js'),
    `let last = performance.now();
    setInterval(() => {
      const late = performance.now() - last - ${TICK_MS};
      if (late > 2) require('fs').appendFileSync(${JSON.stringify(stalls)}, late + ' ');
      last = performance.now();
    }, ${TICK_MS});
    exports.activate = () => {};`,
  );
  const options = ['--out', file, '--no-dependencies', '--allow-missing-repository', '--skip-license'];
  execFileSync(path.join(ROOT, 'node_modules/.bin/vsce'), ['package', ...options], { cwd });
  return {
    file,
    reset: () => fs.truncateSync(stalls),
    longest: () => Math.max(...fs.readFileSync(stalls, 'utf8').split(' ').map(Number)),
  };
}
