import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { claudeLog } from './claude-log';

export const ROOT = path.resolve(__dirname, '../..');
export const CLI = path.join(ROOT, 'dist/cli.js');
/** Kills, fuzzing and property tests run this many times as long when it is set. */
export const THOROUGHNESS = Number(process.env.NIGHTSHIFT_TEST_SCALE ?? 1);

let parent;

export function scratchFolder() {
  if (!parent) {
    parent = fs.realpathSync.native(fs.mkdtempSync(path.join(tmpdir(), 'nightshift-test-')));
    process.on('exit', () => fs.rmSync(parent, { recursive: true, force: true, maxRetries: 3 }));
  }
  return fs.mkdtempSync(path.join(parent, 's'));
}

export function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  return file;
}

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Every file under a folder, as bytes, by its relative path. */
export function filesUnder(folder, leaveOut = /^$/) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }).sort() : [];
  const files = names.filter(
    (name) => !leaveOut.test(name.replaceAll('\\', '/')) && fs.lstatSync(path.join(folder, name)).isFile(),
  );
  return Object.fromEntries(
    files.map((name) => [name.replaceAll('\\', '/'), fs.readFileSync(path.join(folder, name), 'latin1')]),
  );
}

export async function until(condition, ms = 20_000) {
  for (const deadline = Date.now() + ms; ; await sleep(25)) {
    const result = await condition();
    if (result) return result;
    assert.ok(Date.now() < deadline, `still false after ${ms} ms: ${condition}`);
  }
}

/** A project with a home folder of its own. Nothing of this machine's environment reaches it but the PATH. */
export class Scratch {
  constructor({ home = scratchFolder(), name = 'shop', git = true, env = {} } = {}) {
    this.home = home;
    this.project = path.join(scratchFolder(), name);
    const { PATH, SystemRoot } = process.env;
    // Native code is off unless a test asks for it, so that none downloads a model by accident.
    this.env = { PATH, SystemRoot, HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: '1', NIGHTSHIFT_NO_NATIVE: '1', ...env };
    fs.mkdirSync(this.project);
    if (git) this.git('init', '-q', '-b', 'main');
  }

  path(name) {
    return path.join(this.project, name);
  }

  write(name, text) {
    return write(this.path(name), text);
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  git(...args) {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
    return execFileSync('git', [...identity, ...args], { cwd: this.project, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  commit() {
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', 'work');
  }

  logPath(id, cwd = this.project) {
    return path.join(this.home, '.claude/projects', cwd.replace(/[^A-Za-z0-9]/g, '-'), `${id}.jsonl`);
  }

  /** Writes sessions where Claude Code would have. */
  log(...sessions) {
    for (const session of sessions) write(this.logPath(session.id, session.cwd), claudeLog({ cwd: this.project, ...session }));
    return this;
  }

  run(args, { input, env, cwd = this.project } = {}) {
    const options = { cwd, env: { ...this.env, ...env }, input, encoding: 'utf8', maxBuffer: 1e9 };
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
    return { code: status, stdout, stderr };
  }

  /** Runs a command that must succeed, and returns its JSON. */
  json(...args) {
    const { code, stdout, stderr } = this.run([...args, '--json']);
    assert.equal(code, 0, `nightshift ${args.join(' ').slice(0, 200)}: ${stderr}`);
    return JSON.parse(stdout);
  }

  learn(...args) {
    return this.json('learn', '--no-embed', ...args);
  }

  import(entries) {
    return this.json('import', this.input(jsonLines(entries)), '--no-embed');
  }

  input(text, name = 'input.jsonl') {
    return write(path.join(scratchFolder(), name), text);
  }

  /** Starts a command without waiting, for tests that serve, race or kill it. */
  start(args, { input = '', env } = {}) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: this.project, env: { ...this.env, ...env } });
    child.stdin.on('error', () => undefined).end(input);
    const ended = Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, 'close')]);
    return { child, done: ended.then(([out, err, [code]]) => ({ code, stdout: out.join(''), stderr: err.join('') })) };
  }

  /** Calls a hook as Claude Code does, and returns the reply. */
  hook(event, fields = {}) {
    const input = JSON.stringify({ hook_event_name: event, session_id: 'live', cwd: this.project, ...fields });
    const { code, stdout } = this.run(['hook', 'claude'], { input });
    assert.equal(code, 0);
    return stdout ? JSON.parse(stdout).hookSpecificOutput : {};
  }

  /** What a user would compare between two stores. */
  results() {
    return { sessions: this.json('sessions'), lessons: this.json('lessons'), patterns: this.json('patterns') };
  }
}
