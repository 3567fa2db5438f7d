import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { repeating, RIGHT_TEST, WRONG_TEST, WRONG_TEST_LESSON } from '../support/histories';
import { filesUnder, Scratch } from '../support/scratch';

const AGENTS = ['claude', 'codex', 'copilot', 'gemini', 'cursor'];
const SETTINGS = '.claude/settings.local.json';
const OWN_SETTINGS = `{\r\n\t// mine\r\n\t"statusLine": {"type": "command", "command": "my-line"},\r\n\t"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "my-hook"}]}]},\r\n}`;

describe('connect', () => {
  let shop;
  const userFiles = () => filesUnder(shop.project, /^\.nightshift|^\.git\/(?!info)/);
  beforeEach(() => {
    shop = new Scratch().log(...repeating([WRONG_TEST, RIGHT_TEST]));
    shop.learn();
  });

  it('previews the diff and the token cost, and writes nothing without a yes', () => {
    const before = userFiles();
    const { applied, files, tokens } = shop.json('connect', 'claude');
    assert.deepEqual([applied, userFiles()], [false, before]);
    assert.match(files[0].diff, /^\+.*SessionStart/m);
    assert.equal(tokens, shop.json('priors').tokens);
  });

  it('keeps personal files out of git, and creates no instruction file', () => {
    shop.json('connect', ...AGENTS, '--yes');
    assert.equal(shop.git('status', '--porcelain'), '');
    assert.deepEqual(
      Object.keys(userFiles()).filter((name) => name.endsWith('.md')),
      [],
    );
    assert.deepEqual(shop.json('connect', ...AGENTS).files, []);
  });

  for (const place of [[], ['--shared']]) {
    it(`restores every byte after ${place[0] ?? 'personal'} priors`, () => {
      shop.write(SETTINGS, OWN_SETTINGS);
      shop.write('.codex/config.toml', '# mine\nmodel = "x"');
      shop.write('.mcp.json', '\ufeff{"mcpServers":{}}');
      shop.write('AGENTS.md', '# Rules\r\nNo final newline');
      const before = userFiles();
      shop.json('connect', ...AGENTS, ...place, '--yes');
      assert.match(shop.read(SETTINGS), /\/\/ mine[^]*my-line[^]*my-hook[^]*nightshift/);
      for (const agent of AGENTS) shop.json('disconnect', agent);
      assert.deepEqual(userFiles(), before);
      assert.deepEqual(fs.readdirSync(shop.project).sort(), [
        '.claude',
        '.codex',
        '.git',
        '.mcp.json',
        '.nightshift',
        'AGENTS.md',
      ]);
    });
  }

  it('keeps the edits that the user made in between', () => {
    shop.json('connect', 'claude', '--yes');
    const edited = JSON.parse(shop.read(SETTINGS));
    edited.hooks.SessionStart.push({ hooks: [{ type: 'command', command: 'my-hook' }] });
    shop.write(SETTINGS, JSON.stringify({ ...edited, model: 'opus' }, null, 4));
    shop.json('disconnect', 'claude');
    assert.deepEqual(JSON.parse(shop.read(SETTINGS)), {
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'my-hook' }] }] },
      model: 'opus',
    });
  });

  it('puts shared priors in an existing AGENTS.md, which a CLAUDE.md would hide, and keeps them fresh', () => {
    shop.write('AGENTS.md', '# Rules\n');
    shop.json('connect', 'claude', 'codex', '--shared', '--yes');
    shop.json('kb', 'add', 'Prices are in cents.');
    assert.equal(fs.existsSync(shop.path('CLAUDE.md')), false);
    assert.ok(shop.read('AGENTS.md').includes(WRONG_TEST_LESSON) && shop.read('AGENTS.md').includes('in cents'));
  });

  it('leaves every file alone when one does not parse, and names it', () => {
    shop.write('.mcp.json', '{"mcpServers": {');
    const before = userFiles();
    const { code, stderr } = shop.run(['connect', 'claude', '--yes']);
    assert.deepEqual([code, userFiles()], [1, before]);
    assert.match(stderr, /\.mcp\.json was left untouched: it is not valid JSON/);
  });

  it('covers every worktree, and those added later', () => {
    shop.commit();
    shop.git('worktree', 'add', '-q', '../early');
    shop.json('connect', 'claude', '--yes');
    shop.git('worktree', 'add', '-q', '../late');
    shop.log(...repeating([RIGHT_TEST], 1, 3)).learn();
    for (const name of ['early', 'late']) assert.match(shop.read(`../${name}/${SETTINGS}`), /SessionStart/);
  });

  it('installs a hook that needs no Node on the PATH, and does nothing once NightShift is gone', function () {
    if (process.platform === 'win32') this.skip();
    shop.json('connect', 'claude', '--yes');
    const { command } = JSON.parse(shop.read(SETTINGS)).hooks.SessionStart[0].hooks[0];
    const options = {
      cwd: shop.project,
      env: { HOME: shop.home, PATH: '/nowhere' },
      input: '{"hook_event_name":"SessionStart"}',
      encoding: 'utf8',
    };
    assert.match(spawnSync('/bin/sh', ['-c', command], options).stdout, /test:unit/);
    fs.rmSync(path.join(shop.home, '.nightshift'), { recursive: true });
    const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', command], options);
    assert.deepEqual([status, stdout, stderr], [0, '', '']);
  });
});
