import fs from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { scratchFolder, write } from '../support/scratch';

const TICK_MS = 5;

/** A second extension, which notes how late its timer fires. That counts every extension's work, so it errs on the high side. */
export async function stallProbe() {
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
  await createVSIX({ cwd, packagePath: file, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return {
    file,
    reset: () => fs.truncateSync(stalls),
    longest: () => Math.max(...fs.readFileSync(stalls, 'utf8').split(' ').map(Number)),
  };
}
