import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { PAGES } from '../../src/protocol/api';
import { AgentProject, BUG } from '../support/agent-project';
import { claudeLog } from '../support/claude-log';
import { WITH_MODEL } from '../support/embedding-model';
import { hour, RIGHT_TEST, workHistory, WRONG_TEST } from '../support/histories';
import { startMockModel } from '../support/mock-model';
import { processesOf } from '../support/processes';
import { Scratch, until, write } from '../support/scratch';
import { launchEditor, vsix } from './launch';
import { accessibilityFindings, THEMES, Workbench } from './workbench';

const MARKUP = '<img src=x onerror=alert(1)> [click](command:workbench.action.quit)';

async function connectInThreeClicks(bench, shop) {
  await bench.status.click();
  const panel = await bench.view('insights');
  await panel.getByText('there is no such script').waitFor();
  await panel.getByRole('button', { name: 'Tell my agents' }).click();
  await panel.getByRole('button', { name: 'Connect', exact: true }).click();
  await panel.getByText('Connected. Untick').waitFor();
  assert.match(shop.read('.claude/settings.local.json'), /SessionStart/);
  assert.doesNotMatch(
    fs.readFileSync(path.join(shop.home, '.nightshift/bin/nightshift'), 'utf8'),
    new RegExp(`${process.cwd()}/dist`),
  );
}

describe('the packaged extension', () => {
  let model, shop, editor, bench;
  before(async () => {
    model = await startMockModel();
    shop = new AgentProject(model, { env: WITH_MODEL });
    shop.log(...workHistory(60), { id: 'markup', at: hour(30.5), turns: [{ say: MARKUP }, { run: `echo '${MARKUP}'` }] });
    shop.write('AGENTS.md', '# Rules\n\nRun `npm test` before you commit.\n');
    shop.commit();
    editor = await launchEditor({ env: shop.env });
    bench = await Workbench.open(editor, shop.project);
  });
  afterEach(async function () {
    if (this.currentTest.state === 'failed') await bench.screenshot(`failed-${this.currentTest.title.replace(/\W+/g, '-')}`);
  });
  after(async () => {
    await editor.close();
    model.close();
  });

  it('shows the score with no action from the user, and its parts in the tooltip', async () => {
    await bench.statusShows(/SIS \d+\/100/);
    await bench.status.hover();
    await bench.page.locator('.monaco-hover', { hasText: /Pattern adherence\s*\d+ of 35/ }).waitFor();
  });

  it('goes from an open project to a connected agent in three clicks', () => connectInThreeClicks(bench, shop));

  it('ends "Extract Patterns" on sortable tables', async () => {
    await bench.command('SIS: Extract Patterns');
    const table = (await bench.view('insights')).getByRole('table', { name: 'Patterns', exact: true });
    await table.getByRole('button', { name: 'Seen' }).click();
    await table.locator('[aria-sort]').waitFor();
    const seen = (await table.locator('tbody td:nth-child(2)').allTextContents()).map(Number);
    assert.ok(seen.length > 2);
    assert.deepEqual(
      seen,
      seen.toSorted((a, b) => b - a),
    );
  });

  it('opens a timeline, keeps markup as text, and stores a correction', async () => {
    const panel = await bench.panel('sessions');
    await panel.getByRole('button', { name: MARKUP }).click();
    await panel.locator('.timeline .input', { hasText: MARKUP }).waitFor();
    assert.equal(await panel.locator('img, a').count(), 0);
    await panel.getByLabel('Outcome').selectOption('failed');
    await until(() => shop.json('sessions', 'markup').outcome === 'failed');
  });

  it('searches in the sidebar by keyword and by meaning, and works by keyboard alone', async () => {
    await bench.command('SIS: Search Knowledge Base');
    const sidebar = await bench.view('search');
    await until(() => sidebar.evaluate('document.activeElement.type === "search"'));
    await bench.page.keyboard.type('pyth');
    await sidebar.locator('.entry:first-child mark', { hasText: 'python' }).first().waitFor();
    await bench.page.keyboard.press('ArrowDown');
    await bench.page.keyboard.press('p');
    await sidebar.locator('.entry:first-child .badge', { hasText: 'pinned' }).waitFor();
    await bench.page.keyboard.press('e');
    await sidebar.getByLabel('Text of the entry').fill('Call `python3`, never `python`.');
    await bench.page.keyboard.press('Enter');
    await until(() => shop.json('lessons')[0].text === 'Call `python3`, never `python`.');
    await bench.page.keyboard.press('Enter');
    await sidebar.locator('.evidence button').first().click();
    await (await bench.view('insights')).locator('.step.focused', { hasText: 'command not found' }).waitFor();

    await sidebar.getByRole('searchbox').fill('where are the settings kept');
    await sidebar.locator('.entry:first-child', { hasText: 'src/config.ts' }).waitFor({ timeout: 90_000 });
    await sidebar.locator('.entry').first().press('Delete');
    await until(() => !shop.json('priors').text.includes('src/config.ts'));
    await sidebar.getByRole('searchbox').fill('');
  });

  it('warns on a line of AGENTS.md that a lesson contradicts, and adds a selection to the knowledge base', async () => {
    await bench.openFile('AGENTS.md');
    await bench.page.locator('.squiggly-warning').first().waitFor({ state: 'attached' });
    await bench.page.locator('.view-line', { hasText: 'Rules' }).click({ clickCount: 3 });
    await bench.command('SIS: Add to Knowledge Base');
    await until(() => shop.read('.nightshift/kb/lessons.jsonl').includes('"# Rules"'));
  });

  it('follows a live log, and hints when the session is stuck', async () => {
    const live = { id: 'live', cwd: shop.project, at: new Date().toISOString() };
    const turns = [{ say: 'Fix the bug' }, { edit: 'sum.js' }];
    write(shop.logPath('live'), claudeLog({ ...live, turns }));
    await bench.statusShows(/claude live/);
    const longer = claudeLog({ ...live, turns: [...turns, WRONG_TEST, WRONG_TEST, WRONG_TEST] });
    fs.appendFileSync(shop.logPath('live'), longer.slice(fs.statSync(shop.logPath('live')).size));
    await bench.statusShows(/may be stuck/);
    shop.json('forget', 'live');
    await bench.statusShows(/100 .\s*$/);
  });

  it("shows an agent in the terminal as live, then as a scored session, and keeps only the user's checks", async () => {
    const type = (line) => bench.page.keyboard.type(`${line}\n`);
    const file = shop.path('sum.js');
    model.play([{ read: file }, { edit: file, ...BUG, delayMs: 3000 }]);
    await bench.command('Terminal: Create New Terminal');
    await bench.page.locator('.terminal-command-decoration').first().waitFor({ state: 'attached' });
    await type('claude -p "Fix the bug in sum" --allowedTools Read,Edit');
    await bench.statusShows(/claude live/);
    await bench.statusShows(/SIS \d+\/100 .\s*$/);
    const latest = () => shop.json('sessions').at(-1);
    assert.deepEqual([latest().toolChain, latest().outcome, typeof latest().score], [['Read', 'Edit'], 'unknown', 'number']);
    await type('echo my-private-note');
    await type(RIGHT_TEST.run);
    await until(() => latest().outcome === 'success');
    assert.doesNotMatch(JSON.stringify(shop.json('sessions', latest().sessionId)), /my-private-note/);
    await bench.command('Terminal: Kill All Terminals');
  });

  it('runs a task with a team, after showing its budget', async () => {
    model.play([{ read: 'sum.js' }, { edit: 'sum.js', ...BUG, delayMs: 1500 }]);
    await bench.command('SIS: Run Task with a Team');
    await bench.answer('(1/2)', 'Fix the failing sum test');
    await bench.answer('(2/2)', '');
    await bench.page.locator('.monaco-dialog-box', { hasText: 'Budget: $2.00' }).waitFor();
    await bench.confirm('Start');
    await (await bench.view('insights')).locator('.node.running').waitFor();
    await bench.page.getByRole('button', { name: 'Review the diff' }).click({ timeout: 60_000 });
    await bench.page.locator('.view-line', { hasText: /^\+module/ }).waitFor();
  });

  it('reports in Doctor, and installs the CLI', async () => {
    await bench.command('SIS: Doctor');
    await bench.page.locator('.view-line', { hasText: /Claude\sCode:\s\d+\slogs/ }).waitFor();
    await bench.command('SIS: Install CLI');
    await bench.confirm('Install');
    await until(() => fs.existsSync(path.join(shop.home, '.local/bin/nightshift')));
    await bench.command('Notifications: Clear All Notifications');
  });

  it('carries on after its worker crashes', async function () {
    const [worker] = processesOf(shop).filter(({ command }) => command.includes('dist/worker.js'));
    if (process.platform !== 'linux') this.skip();
    process.kill(worker.pid, 'SIGKILL');
    await until(() => bench.log().includes('The worker ended with SIGKILL'));
    shop.log(...workHistory(1, { first: 70 }));
    await until(() => fs.existsSync(shop.path('.nightshift/trajectories/session-70.json')));
  });

  for (const theme of Object.keys(THEMES)) {
    it(`has no serious accessibility finding in the ${theme} theme`, async () => {
      await bench.useTheme(theme);
      const findings = await accessibilityFindings(await bench.view('search'));
      for (const page of PAGES) {
        findings.push(...(await accessibilityFindings(await bench.panel(page))));
        await bench.screenshot(`${page}-${theme}`);
      }
      assert.deepEqual(findings, []);
    });
  }

  it('keeps the folders of a multi-root workspace apart, and says what to do in an empty one', async () => {
    const empty = new Scratch({ home: shop.home, name: 'blank' });
    const folders = [shop, empty].map(({ project }) => ({ path: project }));
    bench = await Workbench.open(editor, write(path.join(shop.home, 'both.code-workspace'), JSON.stringify({ folders })));
    await bench.statusShows(/SIS \d+\/100/);
    await bench.command('SIS: Switch Project');
    await bench.pick('blank');
    await bench.statusShows(/no sessions/);
    await (await bench.panel('overview')).getByText('No agent sessions here yet').waitFor();
    await bench.screenshot('empty');
    assert.equal(fs.existsSync(empty.path('.nightshift')), false);
  });
});

describe('the universal package', () => {
  let shop, editor, bench;
  before(async () => {
    shop = new Scratch({ env: { NIGHTSHIFT_NO_NATIVE: undefined } }).log(...workHistory(20));
    const settings = { 'security.workspace.trust.enabled': true, 'security.workspace.trust.startupPrompt': 'never' };
    editor = await launchEditor({ env: shop.env, files: [vsix('universal')], settings });
    bench = await Workbench.open(editor, shop.project);
  });
  after(() => editor.close());

  it('is under 5 MB', () => assert.ok(fs.statSync(vsix('universal')).size < 5e6));

  it('reads nothing until the workspace is trusted', async () => {
    await bench.status.click();
    await (await bench.view('insights')).getByText('reads nothing in Restricted Mode').waitFor();
    assert.equal(fs.existsSync(shop.path('.nightshift')), false);
    await bench.command('Workspaces: Manage Workspace Trust');
    await bench.page.getByRole('button', { name: /^Trust(?:,|$)/ }).click();
    await bench.statusShows(/SIS \d+\/100/);
    await bench.command('View: Close All Editors');
  });

  it('connects in three clicks, and searches by keyword', async () => {
    await connectInThreeClicks(bench, shop);
    const panel = await bench.panel('knowledge');
    await panel.getByRole('searchbox').fill('python');
    await panel.getByText('keyword search only').waitFor();
    await panel.locator('mark', { hasText: 'python' }).first().waitFor();
  });
});
