import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { startWorker } from '../support/editor-worker';
import { repeating, RIGHT_TEST, workHistory, WRONG_TEST } from '../support/histories';
import { CLI, filesUnder, Scratch, scratchFolder, until, write } from '../support/scratch';

function learned() {
  const shop = new Scratch().log(...workHistory(10));
  shop.learn();
  return shop;
}

/** The environment of a command whose writes fail with `code` once `allowed` have gone through. */
function failingDisk(shop, code, allowed) {
  const script = `const fs = require('node:fs'); let left = ${allowed};
for (const name of ['writeSync', 'writeFileSync', 'appendFileSync']) {
  const real = fs[name];
  fs[name] = (target, ...rest) => {
    if (target === 1 || target === 2 || left-- > 0) return real(target, ...rest);
    throw Object.assign(new Error('${code}: cannot write'), { code: '${code}' });
  };
}`;
  return { NODE_OPTIONS: `--require ${JSON.stringify(write(path.join(shop.home, 'disk.cjs'), script))}` };
}

describe('the cache of compiled code', () => {
  it('is made only once there is a global tier, and is replaced when damaged', async () => {
    const shop = new Scratch();
    const cache = path.join(shop.home, '.nightshift/cache/hook.bin');
    shop.hook('SessionStart');
    assert.equal(fs.existsSync(path.join(shop.home, '.nightshift')), false);
    shop.log(...repeating([WRONG_TEST, RIGHT_TEST])).learn();
    const brief = () => assert.match(shop.hook('SessionStart').additionalContext, /test:unit/);
    await until(() => (brief(), fs.existsSync(cache)));
    const whole = fs.readFileSync(cache);
    for (const damaged of [
      whole.subarray(0, whole.length / 2),
      Buffer.from(whole).fill(0, whole.indexOf('\n') + 1),
      Buffer.from('{'),
    ]) {
      fs.writeFileSync(cache, damaged);
      await until(() => (brief(), !fs.readFileSync(cache).equals(damaged)));
    }
  });
});

describe('a hostile environment', () => {
  it('two editor windows, eight hooks and the CLI at once end as one pass does', async () => {
    const [shop, alone] = [new Scratch(), new Scratch()].map((project) => project.log(...workHistory(40)));
    const windows = [startWorker(shop), startWorker(shop)];
    const input = JSON.stringify({ hook_event_name: 'SessionEnd', session_id: 'x' });
    const commands = [
      ...Array.from({ length: 8 }, () => shop.start(['hook', 'claude'], { input })),
      shop.start(['learn', '--no-embed']),
    ];
    await Promise.all(
      windows.flatMap(({ api }, index) => [api.configure({}), api.extract(), api.add(`Window ${index} wrote this.`)]),
    );
    assert.deepEqual(await Promise.all(commands.map(async ({ done }) => (await done).code)), Array(9).fill(0));
    for (const { child } of windows) child.kill();
    alone.learn();
    for (const index of [0, 1]) alone.json('kb', 'add', `Window ${index} wrote this.`);
    assert.deepEqual(shop.results(), alone.results());
  });

  it('the worker ends with its parent', async () => {
    const { child, api } = startWorker(learned());
    await api.configure({});
    await until(async () => !(await api.status()).busy);
    child.disconnect();
    assert.deepEqual(await once(child, 'exit'), [0, null]);
  });

  for (const [code, advice] of [
    ['ENOSPC', /disk is full/],
    ['EROFS', /read-only/],
  ]) {
    it(`${code} gives a clear error, spares the records, and leaves hooks working`, () => {
      const [shop, healthy] = [learned(), learned()].map((project) => project.log(...workHistory(5, { first: 10 })));
      for (const allowed of [0, 3, 6]) {
        const { code: exit, stderr } = shop.run(['learn', '--no-embed'], { env: failingDisk(shop, code, allowed) });
        assert.equal(exit, 1);
        assert.match(stderr, advice);
      }
      const input = '{"hook_event_name":"SessionStart"}';
      assert.match(shop.run(['hook', 'claude'], { input, env: failingDisk(shop, code, 0) }).stdout, /test:unit/);
      for (const project of [shop, healthy]) project.learn();
      assert.deepEqual(shop.results(), healthy.results());
    });
  }

  it('a write that is cut short leaves the old file whole', function () {
    if (process.platform === 'win32') this.skip();
    const shop = learned();
    const before = shop.read('.nightshift/kb/lessons.jsonl');
    const limited = ['-c', 'ulimit -f 1; exec "$@"', 'sh', process.execPath, CLI, 'kb', 'add', 'A note.'];
    assert.notEqual(spawnSync('/bin/sh', limited, { cwd: shop.project, env: shop.env }).status, 0);
    assert.equal(shop.read('.nightshift/kb/lessons.jsonl'), before);
  });

  it('a stale lock is taken over', () => {
    const shop = learned().log(...workHistory(1, { first: 10 }));
    fs.mkdirSync(shop.path('.nightshift/locks/sessions.lock'));
    fs.utimesSync(shop.path('.nightshift/locks/sessions.lock'), 0, 0);
    assert.equal(shop.learn().added, 1);
  });

  it('each damaged index file is rebuilt', () => {
    const shop = learned();
    const before = shop.results();
    for (const name of fs.readdirSync(shop.path('.nightshift/index'))) {
      shop.write(`.nightshift/index/${name}`, '{"half":');
      assert.deepEqual([shop.learn().added, shop.results()], [0, before], name);
    }
  });

  it('a damaged record is named, and read again from its log', () => {
    const shop = learned();
    shop.write('.nightshift/trajectories/session-3.json', '{"half":');
    fs.appendFileSync(shop.path('.nightshift/kb/lessons.jsonl'), '{"half":\n');
    fs.rmSync(shop.path('.nightshift/index'), { recursive: true });
    assert.equal(shop.learn().sessions, 10);
    assert.deepEqual(
      shop.json('doctor').skipped.map(({ reason }) => reason.replace(/\d+/, 'N')),
      ['line N is damaged'],
    );
  });

  it('a store from a newer version is refused and left as it is', () => {
    const shop = learned().log(...workHistory(1, { first: 10 }));
    shop.write('.nightshift/store.json', shop.read('.nightshift/store.json').replace('"version":1', '"version":2'));
    const before = filesUnder(shop.path('.nightshift'));
    for (const args of [['learn'], ['kb', 'add', 'x'], ['approve', '--yes']])
      assert.match(shop.run(args).stderr, /newer NightShift/);
    assert.deepEqual([shop.hook('SessionStart'), filesUnder(shop.path('.nightshift'))], [{}, before]);
  });

  for (const link of ['', '/trajectories', '/kb', '/index', '/locks', '/live', '/team', '/.gitignore', '/episodes.jsonl']) {
    it(`a link at .nightshift${link} redirects no write`, function () {
      if (process.platform === 'win32') this.skip();
      const [shop, outside] = [new Scratch().log(...workHistory(4)), scratchFolder()];
      const target = write(path.join(outside, 'precious'), 'mine');
      fs.mkdirSync(path.dirname(shop.path(`.nightshift${link}`)), { recursive: true });
      fs.symlinkSync(link.includes('.') ? target : outside, shop.path(`.nightshift${link}`));
      const episode = shop.input('{"run_id":"r","problem_type":"docs","pattern_used":"writer"}');
      for (const args of [
        ['approve', '--yes'],
        ['learn', '--no-embed'],
        ['teams', 'report', episode],
      ])
        shop.run(args);
      shop.run(['share', JSON.parse(shop.run(['kb', 'add', 'A note.', '--json']).stdout || '{}').id ?? 'none', '--yes']);
      shop.hook('SessionStart');
      assert.deepEqual(fs.readdirSync(outside, { recursive: true }), ['precious']);
      assert.equal(fs.readFileSync(target, 'utf8'), 'mine');
    });
  }

  it('nothing in the background starts an agent or reaches the network', () => {
    const shop = new Scratch().log(...workHistory(10));
    const spy = `for (const [module, name] of [['child_process', 'spawn'], ['child_process', 'spawnSync'], ['net', 'connect'], ['tls', 'connect']])
  require(module)[name] = () => { console.error('used ' + name); throw new Error(name); };
globalThis.fetch = () => console.error('used fetch');`;
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(write(path.join(shop.home, 'spy.cjs'), spy))}` };
    assert.equal(shop.run(['hook', 'claude'], { env, input: '{"hook_event_name":"SessionEnd"}' }).stderr, '');
    assert.equal(shop.json('sessions').length, 10);
  });
});
