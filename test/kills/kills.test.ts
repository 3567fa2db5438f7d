import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { plantedHistory, seeded, workHistory } from '../support/histories';
import { filesUnder, jsonLines, Scratch, scratchFolder, THOROUGHNESS, write } from '../support/scratch';

const KILLS_EACH = 50 * THOROUGHNESS;

// Loaded into the command: it dies at its nth change to the disk, and halfway through if that is a write.
const KILLER = `
const fs = require('node:fs');
let changes = 0;
for (const name of ['writeSync', 'writeFileSync', 'appendFileSync', 'renameSync', 'rmSync', 'mkdirSync', 'chmodSync']) {
  const real = fs[name];
  fs[name] = (target, data, ...rest) => {
    if (++changes !== Number(process.env.DIE_AT)) return real(target, data, ...rest);
    if (/write|append/.test(name)) real(target, data.slice(0, data.length / 2));
    process.kill(process.pid, 'SIGKILL');
  };
}
process.on('exit', () => console.error(changes));
`;

const SETTINGS = '{\n  // mine\n  "model": "opus"\n}\n';
const NOTES = ['Prices are in cents.', 'Prices are in cents!', 'Be careful.', 'Deploy on Fridays only.'];

const COMMANDS = {
  learn: (shop) => (shop.log(...workHistory(8, { seed: 2, first: 6 })), ['learn', '--no-embed']),
  import: (shop) => ['import', shop.input(jsonLines(plantedHistory(12))), '--no-embed'],
  consolidate: () => ['kb', 'consolidate'],
  connect: () => ['connect', 'claude', 'codex', '--shared', '--yes'],
};

describe('a kill at a random point', () => {
  for (const [name, prepare] of Object.entries(COMMANDS)) {
    it(`of ${name} loses nothing, tears no user file, and the next run ends as an undisturbed one`, function () {
      this.timeout(300_000 * THOROUGHNESS);
      const shop = new Scratch().log(...workHistory(6));
      shop.write('.claude/settings.local.json', SETTINGS);
      shop.write('AGENTS.md', '# Rules\n');
      shop.learn();
      shop.json('kb', 'import', shop.input(jsonLines(NOTES.map((text, id) => ({ id, text, updatedAt: '2026-01-01' })))));
      const args = prepare(shop);
      const places = [shop.project, path.join(shop.home, '.nightshift')].map((folder) => [folder, scratchFolder()]);
      for (const [folder, copy] of places) fs.cpSync(folder, copy, { recursive: true });

      const userFiles = () => filesUnder(shop.project, /^\.nightshift|^\.git\/(?!info)/);
      const state = () => ({
        user: userFiles(),
        records: filesUnder(shop.path('.nightshift'), /^(?!trajectories|kb\/(?:lessons|entries))/),
        scores: shop.json('sessions').map(({ score }) => score),
      });
      const restore = () => {
        for (const [folder, copy] of places) {
          fs.rmSync(folder, { recursive: true });
          fs.cpSync(copy, folder, { recursive: true });
        }
        shop.json('score');
      };
      const env = { NODE_OPTIONS: `--require ${JSON.stringify(write(path.join(shop.home, 'killer.cjs'), KILLER))}` };
      restore();
      const before = userFiles();
      const changes = Number(shop.run(args, { env }).stderr.trim().split('\n').at(-1));
      const undisturbed = state();

      const random = seeded(1);
      for (let kill = 0; kill < KILLS_EACH; kill++) {
        const at = 1 + Math.floor(random() * changes);
        restore();
        assert.notEqual(shop.run(args, { env: { ...env, DIE_AT: at } }).code, 0);
        const now = userFiles();
        for (const file of Object.keys(undisturbed.user))
          assert.ok([before[file], undisturbed.user[file]].includes(now[file]), `${file} is torn at change ${at}`);
        assert.equal(shop.run(args).code, 0);
        assert.deepEqual(state(), undisturbed, `after a kill at change ${at}`);
        if (name === 'connect')
          assert.deepEqual(
            (shop.json('disconnect', 'claude', 'codex'), userFiles()),
            before,
            `undoing after a kill at change ${at}`,
          );
      }
    });
  }
});
