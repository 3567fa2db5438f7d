import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { claudeLog, claudeRecords } from '../support/claude-log';
import { hour, repeating, RIGHT_TEST, workHistory, WRONG_TEST } from '../support/histories';
import { filesUnder, jsonLines, Scratch, write } from '../support/scratch';

describe('learn', () => {
  it('finds the sessions of this project only, and stores nothing where there are none', () => {
    const shop = new Scratch().log(...workHistory(5));
    const other = new Scratch({ home: shop.home });
    assert.deepEqual(other.learn(), { sessions: 0, added: 0, skipped: [] });
    assert.equal(fs.existsSync(other.path('.nightshift')), false);
    assert.deepEqual(shop.learn(), { sessions: 5, added: 5, skipped: [] });
    assert.equal(shop.git('status', '--porcelain'), '');
  });

  it('changes nothing the second time', () => {
    const shop = new Scratch().log(...workHistory(20));
    shop.learn();
    const stored = filesUnder(shop.path('.nightshift'));
    assert.equal(shop.learn().added, 0);
    assert.deepEqual(filesUnder(shop.path('.nightshift')), stored);
  });

  it('gives the same results whatever the order of reading', () => {
    const history = workHistory(30);
    const [atOnce, backwards] = [new Scratch().log(...history), new Scratch()];
    atOnce.learn();
    for (const start of [20, 10, 0]) backwards.log(...history.slice(start, start + 10)).learn();
    assert.deepEqual(backwards.results(), atOnce.results());
  });

  it('scores a large store the same in one pass as in several', () => {
    const history = workHistory(470);
    const [atOnce, stepwise] = [new Scratch().log(...history), new Scratch()];
    atOnce.learn();
    for (const part of [history.slice(0, 430), history.slice(430, 469), history.slice(469)]) stepwise.log(...part).learn();
    assert.deepEqual(stepwise.results(), atOnce.results());
  });

  it('loses nothing when the logs and the indexes are deleted', () => {
    const shop = new Scratch().log(...workHistory(20));
    shop.learn();
    const before = shop.results();
    for (const folder of [path.join(shop.home, '.claude'), shop.path('.nightshift/index')])
      fs.rmSync(folder, { recursive: true });
    assert.equal(shop.learn().sessions, 20);
    assert.deepEqual(shop.results(), before);
  });

  it('counts the history that a fork copied once, and a resumed session as one', () => {
    const [original] = repeating([WRONG_TEST, RIGHT_TEST], 1);
    const shop = new Scratch().log(original);
    shop.learn();
    const before = shop.results();
    shop.log({ ...original, id: 'fork-a', idPrefix: original.id }).learn();
    assert.deepEqual(shop.results(), before);

    const more = [...original.turns, { say: 'Now the invoice' }, { read: 'src/invoice.ts' }];
    shop.log({ ...original, id: 'fork-b', idPrefix: original.id, turns: more }).learn();
    assert.deepEqual(
      shop.json('sessions').map(({ toolChain }) => toolChain.join()),
      ['Read,Edit,Bash,Bash', 'Read'],
    );
  });

  it('follows a live log, and waits for a half-written line', () => {
    const shop = new Scratch();
    const text = claudeLog({ ...repeating([RIGHT_TEST], 1)[0], cwd: shop.project });
    write(shop.logPath('session-0'), text.slice(0, -40));
    assert.deepEqual(shop.learn().skipped, []);
    assert.equal(shop.json('sessions')[0].outcome, 'unknown');
    fs.appendFileSync(shop.logPath('session-0'), text.slice(-40));
    assert.equal(shop.learn().sessions, 1);
    assert.equal(shop.json('sessions')[0].outcome, 'success');
  });

  it("keeps a subagent's steps out of the tool chain", () => {
    const shop = new Scratch().log({
      id: 'parent',
      turns: [{ say: 'Look around' }, { tool: 'Agent', input: { subagent_type: 'Explore' } }],
    });
    const records = claudeRecords({ id: 'parent', idPrefix: 'child', cwd: shop.project, turns: [{ grep: 'cart' }] });
    write(shop.logPath('parent/subagents/agent-a1'), jsonLines(records.map((record) => ({ ...record, isSidechain: true }))));
    assert.equal(shop.learn().sessions, 1);
    const { toolChain, subagents } = shop.json('sessions', 'parent');
    assert.deepEqual([toolChain, subagents[0].steps[0].tool], [['Task'], 'Grep']);
    assert.equal(shop.json('episodes')[0].pattern_used, 'explore');
  });

  it('shares one store between the worktrees of a repository', () => {
    const shop = new Scratch();
    shop.commit();
    const worktree = path.join(shop.project, '../feature');
    shop.git('worktree', 'add', '-q', worktree);
    shop.log(...repeating([RIGHT_TEST], 1), { ...repeating([RIGHT_TEST], 1, 1)[0], cwd: worktree });
    assert.equal(JSON.parse(shop.run(['learn', '--no-embed', '--json'], { cwd: worktree }).stdout).sessions, 2);
    assert.equal(fs.existsSync(path.join(worktree, '.nightshift')), false);
    assert.deepEqual(shop.json('sessions', 'session-1').steps[0].files, ['src/cart.ts']);
  });

  it('reads a log with Windows paths, CRLF line ends and a byte order mark', () => {
    const shop = new Scratch();
    const text = claudeLog({ ...repeating([RIGHT_TEST], 1)[0], cwd: 'C:\\Users\\dev\\shop' });
    assert.deepEqual(shop.learn('--from', shop.input(`\ufeff${text.replaceAll('\n', '\r\n')}`)).skipped, []);
    const { steps, outcome } = shop.json('sessions', 'session-0');
    assert.deepEqual([steps[1].files, outcome], [['src/cart.ts'], 'success']);
  });

  it('names a damaged line and an unknown record, and keeps the rest', () => {
    const shop = new Scratch();
    const lines = claudeLog({ ...repeating([RIGHT_TEST], 1)[0], cwd: shop.project }).split('\n');
    write(shop.logPath('session-0'), lines.toSpliced(1, 0, '{"type": "user", oops', '{"type":"hologram"}').join('\n'));
    const reasons = shop.learn().skipped.map(({ reason }) => reason);
    assert.deepEqual(reasons, ['1 damaged line left out: line 2', 'records of unknown type left out: hologram (1)']);
    assert.equal(shop.json('sessions')[0].toolChain.length, 3);
    assert.deepEqual(
      shop.json('doctor').skipped.map(({ reason }) => reason),
      reasons,
    );
  });

  it('reports a new log format, and counts no empty session', () => {
    const shop = new Scratch().log(...workHistory(6));
    write(shop.logPath('future'), jsonLines(Array(20).fill({ type: 'turn/v9', body: 'hello' })));
    const { sessions, skipped } = shop.learn();
    assert.equal(sessions, 6);
    assert.match(skipped.at(-1).reason, /format may have changed/);
    assert.match(shop.json('doctor').agents.find(({ agent }) => agent === 'claude').warnings[0], /not understood rose from 0%/);
  });

  it('gives up only a 50 MB line, and only a 1 GB log, without the memory for either', () => {
    const shop = new Scratch().log(...repeating([RIGHT_TEST], 2));
    fs.appendFileSync(shop.logPath('session-0'), `{"type":"user","text":"${'x'.repeat(50e6)}"}\n`);
    fs.truncateSync(shop.logPath('session-1'), 2 ** 30);
    const { stdout } = shop.run(['learn', '--no-embed', '--json'], { env: { NODE_OPTIONS: '--max-old-space-size=64' } });
    const { sessions, skipped } = JSON.parse(stdout);
    assert.equal(sessions, 1);
    assert.deepEqual(skipped.map(({ reason }) => reason).sort(), [
      'line 8 is over the limit of 32 MB',
      'the file is over the limit of 900 MB',
    ]);
  });

  it("keeps the user's correction when the log grows", () => {
    const [session] = repeating([RIGHT_TEST], 1);
    const shop = new Scratch().log(session);
    shop.learn();
    shop.json('correct', session.id, '--outcome', 'Failed', '--domain', 'research');
    shop.log({ ...session, turns: [...session.turns, { say: 'Thanks' }, RIGHT_TEST] }).learn();
    const [{ outcome, domain, toolChain }] = shop.json('sessions');
    assert.deepEqual([outcome, domain, toolChain.length], ['failed', 'research', 4]);
  });

  it('leaves out the agents and paths that the settings name', () => {
    const shop = new Scratch().log({
      id: 'private',
      turns: [{ say: 'Tidy up' }, { read: 'payroll/ada.csv' }, { read: 'src/a.ts' }],
    });
    shop.json('config', 'excludeAgents', 'claude');
    assert.equal(shop.learn().sessions, 0);
    shop.json('config', 'excludeAgents', '');
    shop.json('config', 'excludePaths', 'payroll');
    shop.learn();
    assert.deepEqual(
      shop.json('sessions', 'private').steps.map(({ input }) => input),
      ['', 'src/a.ts'],
    );
  });
});

describe('forget', () => {
  it('erases by text, id and date from every file, and learn does not undo it', () => {
    const shop = new Scratch().log(...workHistory(6), {
      id: 'merger',
      at: hour(9),
      turns: [{ say: 'Plan the Zanzibar merger' }, { read: 'a.md' }],
    });
    shop.learn();
    assert.deepEqual(shop.json('forget', '--text', 'zanzibar').sessions, ['merger']);
    assert.deepEqual(shop.json('forget', 'session-5').sessions, ['session-5']);
    assert.deepEqual(shop.json('forget', '--before', hour(2)).sessions, ['session-0', 'session-1']);
    fs.rmSync(shop.path('.nightshift/index/sources.json'));
    assert.equal(shop.learn().sessions, 3);
    assert.doesNotMatch(
      JSON.stringify([filesUnder(shop.path('.nightshift')), filesUnder(path.join(shop.home, '.nightshift'))]),
      /zanzibar/i,
    );
  });

  it('refuses to guess at what to erase', () => {
    const shop = new Scratch();
    assert.equal(shop.run(['forget']).code, 2);
    assert.match(shop.run(['forget', '--before', '01/02/2026']).stderr, /year first/);
  });
});
