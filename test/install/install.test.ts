import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { WITH_MODEL } from '../support/embedding-model';
import { workHistory } from '../support/histories';
import { ROOT, Scratch, scratchFolder, write } from '../support/scratch';

// npm keeps its registry settings, but not what `npm run` passes down from this project's .npmrc.
const npmEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(?:ignore_scripts|local_prefix|loglevel)$/i.test(name)),
);
const npm = (args, cwd) =>
  execFileSync('npm', args, { cwd, env: npmEnv, encoding: 'utf8', stdio: 'pipe', shell: process.platform === 'win32' });

describe('the CLI, installed outside the checkout', function () {
  this.timeout(600_000);
  const sources = {
    'npm pack': (folder) =>
      path.join(folder, npm(['pack', '--silent', '--ignore-scripts', '--pack-destination', folder], ROOT).trim()),
    'a git URL': () => `git+${pathToFileURL(ROOT)}`,
  };
  for (const [name, sourceOf] of Object.entries(sources)) {
    it(`from ${name}, learns and searches by meaning`, () => {
      const folder = path.dirname(write(path.join(scratchFolder(), 'package.json'), '{}'));
      npm(['install', sourceOf(folder)], folder);
      const { project, env } = new Scratch({ env: WITH_MODEL }).log(...workHistory(10));
      const nightshift = (...args) =>
        JSON.parse(
          execFileSync(path.join(folder, 'node_modules/.bin/nightshift'), [...args, '--json'], {
            cwd: project,
            env,
            shell: process.platform === 'win32',
          }),
        );
      assert.equal(nightshift('learn').sessions, 10);
      const { results, model } = nightshift('kb', 'search', 'python');
      assert.deepEqual([model, results[0].text.includes('python3')], [WITH_MODEL.NIGHTSHIFT_MODEL, true]);
    });
  }
});
