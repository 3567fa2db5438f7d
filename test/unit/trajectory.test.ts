import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { judgeRun } from '../../src/core/shell/verdict';
import { agentStartedBy, checkIn, withTerminalRuns } from '../../src/core/trajectory/terminal';
import { editorUserFolders } from '../../src/readers/editor-storage';
import { RIGHT_TEST, WRONG_TEST } from '../support/histories';
import { trajectoryOf } from '../support/mining';
import { ROOT } from '../support/scratch';

const [ASK, EDIT] = [{ say: 'Fix the bug' }, { edit: 'a.ts' }];
const RED = { ...RIGHT_TEST, exit: 1, output: '1 failed' };

describe('outcome', () => {
  const cases = [
    ['success', 'a check after the last edit', [EDIT, RED, EDIT, RIGHT_TEST]],
    ['success', 'a commit', [EDIT, { run: 'git commit -m x' }]],
    ['unknown', 'a check before the last edit', [EDIT, RIGHT_TEST, EDIT]],
    ['unknown', 'a mistyped check', [EDIT, WRONG_TEST]],
    ['failed', 'a red last check', [EDIT, RIGHT_TEST, EDIT, RED]],
    ['failed', 'undone edits', [EDIT, RIGHT_TEST, { run: 'git reset --hard' }]],
    ['partial', 'one green check and one red', [EDIT, RIGHT_TEST, { run: 'npm run lint', exit: 1 }]],
    ['partial', 'a complaint with no change after it', [EDIT, RIGHT_TEST, { say: "It still doesn't work" }]],
  ];
  for (const [outcome, evidence, turns] of cases)
    it(`is ${outcome} after ${evidence}`, () => assert.equal(trajectoryOf([ASK, ...turns]).outcome, outcome));
});

describe('domain', () => {
  const requests = {
    'code-development': 'Add a test for the CSV parser',
    'content-creation': 'Write a blog article on the release',
    'data-ops': 'Backfill the warehouse from these CSV files',
    infrastructure: 'Move the deployment to Terraform',
    research: 'Why is the login slow?',
  };
  for (const [domain, say] of Object.entries(requests))
    it(`is ${domain} for "${say}"`, () => assert.equal(trajectoryOf([{ say }]).domain, domain));
});

describe('the verdict on a command', () => {
  it('sees a failure that a pipe hides', () => {
    const summaries = [
      '=== 2 failed, 3 passed in 1s ===',
      'test result: FAILED. 1 passed',
      'FAIL\tshop/cart',
      '[INFO] BUILD FAILURE',
      'BUILD FAILED in 2s',
      'Failed!  - Failed: 1',
      'make: *** [test] Error 1',
      ' 3 fail',
    ];
    for (const summary of summaries) assert.equal(judgeRun('make test 2>&1 | tail -5', summary, false, 0), 'failed', summary);
  });

  it('takes no match, and a log that is only read, for no failure', () => {
    assert.equal(judgeRun('grep -r foo src', '', true, 1), 'passed');
    assert.equal(judgeRun('cat ci.log', 'BUILD FAILED', false, 0), 'passed');
  });

  it('does not know when a pipe cut off the summary', () =>
    assert.equal(judgeRun('npm test | head -3', 'starting', false, 0), 'unseen'));
});

describe('terminals', () => {
  it('recognise an agent starting', () => {
    const lines = ['claude -p hi', 'cd app && npx @google/gemini-cli@latest', 'codex --version', 'echo claude'];
    assert.deepEqual(lines.map(agentStartedBy), ['claude', 'gemini', undefined, undefined]);
  });

  it("keep only the user's checks", () =>
    assert.deepEqual(['npm test', 'npm test | tail', 'ssh prod', 'npm test && ./deploy'].map(checkIn), [
      'npm test',
      undefined,
      undefined,
      undefined,
    ]));

  it("give an agent's step its exit code, once and without adding a step", () => {
    const session = trajectoryOf([ASK, { run: 'make' }, { run: 'make' }], 0, 'cursor');
    for (const step of session.steps) Object.assign(step, { exitCode: undefined, unsettled: 'unseen' });
    const run = { command: 'make', exitCode: 2, at: session.endedAt };
    assert.deepEqual(
      withTerminalRuns(session, [run, run]).steps.map(({ exitCode }) => exitCode),
      [2, undefined],
    );
  });
});

describe('discovery', () => {
  it("knows each system's editor folders", () => {
    const first = (platform, env = {}) => editorUserFolders({ home: '/h', platform, env })[0].replaceAll('\\', '/');
    assert.deepEqual(
      [first('linux'), first('darwin'), first('win32', { APPDATA: '/roam' })],
      ['/h/.config/Code/User', '/h/Library/Application Support/Code/User', '/roam/Code/User'],
    );
  });
});

describe('hashes', () => {
  it('are SHA-256, the first few as well as the rest', () => {
    const script = `const { hashOf } = require('./src/core/hash');
      console.log([...new Set(Array.from({ length: 99 }, () => hashOf('é🙂\\ud800', 64)))].join())`;
    const printed = execFileSync(process.execPath, ['-r', 'tsx/cjs', '-e', script], { cwd: ROOT, encoding: 'utf8' });
    assert.equal(printed.trim(), createHash('sha256').update('é🙂\ud800').digest('hex'));
  });
});
