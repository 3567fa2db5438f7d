// Learns from the folder that `npm start` was typed in, shows the result, and packs the extension.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { sampleHistory } from './sample-history.mjs';

const nightshift = (args, options) => execFileSync(process.execPath, [resolve('dist/cli.js'), ...args], options);

function show(heading, place) {
  console.log(heading);
  for (const args of [['score'], ['patterns', '--limit', '8'], ['lessons']]) {
    console.log(`\n$ nightshift ${args.join(' ')}`);
    nightshift(args, { ...place, stdio: 'inherit' });
  }
  console.log();
}

const here = { cwd: process.env.INIT_CWD ?? process.cwd() };
const { sessions } = JSON.parse(nightshift(['learn', '--no-embed', '--json'], here));
if (sessions > 0) show(`Learned from ${sessions} sessions in ${here.cwd}.`, here);
else {
  const cwd = mkdtempSync(join(tmpdir(), 'nightshift-sample-'));
  const place = { cwd, env: { ...process.env, NIGHTSHIFT_HOME: join(cwd, 'home') } };
  nightshift(['import', '-', '--no-embed'], { ...place, input: JSON.stringify(sampleHistory()) });
  show('No agent has worked in this folder yet, so this is a SAMPLE: a made-up history, which is not kept.', place);
  rmSync(cwd, { recursive: true });
}
await import('./package.mjs');
