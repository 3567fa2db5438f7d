import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { name as OUR_NAME } from '../../package.json';
import { ROOT, scratchFolder, until, write } from '../support/scratch';

const TICK_MS = 5;

const probeSource = (folder) => `const fs = require('fs');
const file = (name) => require('path').join(${JSON.stringify(folder)}, name);
const inspector = new (require('inspector').Session)();
inspector.connect();
inspector.post('Profiler.enable');
inspector.post('Profiler.start');
fs.watch(file('.'), (_, name) => {
  if (name === 'stop') inspector.post('Profiler.stop', (error, result) => error || fs.writeFileSync(file('profile'), JSON.stringify(result.profile) + '\\n'));
});
let last = performance.now();
setInterval(() => {
  const late = performance.now() - last - ${TICK_MS};
  if (late > 2) fs.appendFileSync(file('stalls'), late + ' ');
  last = performance.now();
}, ${TICK_MS});
exports.activate = () => {};`;

/** The longest unbroken stretch in our code, what it calls, and any garbage collection in between. */
function longestHold({ nodes, samples, timeDeltas }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const ours = new Set(nodes.filter(({ callFrame }) => callFrame.url.includes(OUR_NAME)).map(({ id }) => id));
  for (const id of ours) for (const child of byId.get(id).children ?? []) ours.add(child);
  let [longest, held] = [0, 0];
  for (const [at, id] of samples.entries()) {
    const goesOn = ours.has(id) || (held > 0 && /^\((?:garbage collector|program)\)$/.test(byId.get(id).callFrame.functionName));
    held = goesOn ? held + timeDeltas[at] / 1000 : 0;
    longest = Math.max(longest, held);
  }
  return longest;
}

/**
 * A second extension, which notes how late its timer fires. That counts every extension's work, so it errs on the high side.
 * While the editor's own extensions start, it takes a profile instead, to tell our work from theirs.
 */
export function stallProbe() {
  const [cwd, folder] = [scratchFolder(), scratchFolder()];
  const [file, stalls, profile] = [path.join(cwd, 'probe.vsix'), path.join(folder, 'stalls'), path.join(folder, 'profile')];
  const manifest = { name: 'probe', publisher: 'bench', version: '1.0.0', engines: { vscode: '^1.101.0' } };
  write(
    path.join(cwd, 'package.json'),
    JSON.stringify({ ...manifest, main: 'main.js', files: ['main.js'], activationEvents: ['*'] }),
  );
  write(path.join(cwd, 'main.js'), probeSource(folder));
  const options = ['--out', file, '--no-dependencies', '--allow-missing-repository', '--allow-star-activation', '--skip-license'];
  execFileSync(path.join(ROOT, 'node_modules/.bin/vsce'), ['package', ...options], { cwd });
  return {
    file,
    async longestInOurCode() {
      write(path.join(folder, 'stop'), '');
      await until(() => fs.existsSync(profile) && fs.readFileSync(profile, 'utf8').endsWith('\n'));
      return longestHold(JSON.parse(fs.readFileSync(profile, 'utf8')));
    },
    reset: () => write(stalls, ''),
    longest: () => Math.max(...fs.readFileSync(stalls, 'utf8').split(' ').map(Number)),
  };
}
