import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { median } from 'simple-statistics';
import { PAGES } from '../../src/protocol/api';
import { launchEditor, vsix } from '../editor/launch';
import { Workbench } from '../editor/workbench';
import { claudeLog } from '../support/claude-log';
import { WRONG_TEST } from '../support/histories';
import { processesOf } from '../support/processes';
import { printTable } from '../support/public-data';
import { ROOT, until, write } from '../support/scratch';
import { stallProbe } from './stall-probe';
import { generatedStore, laidOut } from './stores';
import { ms, timeOnce } from './timing';

// By then the model is unloaded, the session no longer counts as live, and the garbage is collected.
const WIND_DOWN_MS = 220_000;
const IDLE_MS = 60_000;

/** Runs in every frame. Timing from outside would add the test driver's own polling. */
const NOTE_FIRST_LESSON = `const looking = setInterval(() => {
  if (!document.querySelector('main .entry')) return;
  clearInterval(looking);
  requestAnimationFrame(() => (window.lessonsAt = Date.now()));
}, 5)`;

/** Runs in the page: the time from `act` to the frame after the page has changed and is loading nothing. */
const untilDrawn = (act) => `new Promise((resolve) => {
  const started = performance.now();
  const observer = new MutationObserver(() => {
    if (document.querySelector('.loading')) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve(performance.now() - started));
  });
  observer.observe(document.body, { childList: true, subtree: true, characterData: true });
  ${act}
})`;

function usageOf(store) {
  const [{ pid }] = processesOf(store).filter(({ command }) => command.includes('dist/worker.js'));
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return { cpuMs: 10 * (Number(fields[11]) + Number(fields[12])), megabytes: Math.round((fields[21] * 4096) / 2 ** 20) };
}

async function measure(store) {
  const probe = stallProbe();
  const editor = await launchEditor({ env: store.env, files: [vsix(), probe.file] });
  const bench = await Workbench.open(editor, store.project);
  const figures = {};
  const toScore = await timeOnce(() => bench.statusShows(/SIS \d+\/100/));
  await sleep(3000);
  const atStartUp = await probe.longestInOurCode();
  await sleep(500);
  probe.reset();
  await bench.page.addInitScript(NOTE_FIRST_LESSON);
  const clickedAt = await bench.status.locator('a').evaluate((link) => (link.click(), Date.now()));
  await sleep(3000);
  const toLessons = (await (await bench.view('insights')).evaluate('window.lessonsAt')) - clickedAt;
  figures.Activation = `${(await until(() => /Activated in ([\d.]+)/.exec(bench.log())))[1]} ms`;
  figures['From then to the score'] = ms(toScore);
  figures['From a click on it to lessons on screen'] = ms(toLessons);

  await bench.command('SIS: Search Knowledge Base');
  const [panel, sidebar] = [await bench.view('insights'), await bench.view('search')];
  await sidebar.locator('.count', { hasNotText: 'keyword' }).waitFor({ timeout: 120_000 });
  await sleep(3000);
  for (const page of [...PAGES.slice(1), PAGES[0]]) {
    figures[`Drawing the ${page} page`] = ms(
      await panel.evaluate(untilDrawn(`document.querySelectorAll('nav button')[${PAGES.indexOf(page)}].click();`)),
    );
  }
  const keystrokes = [];
  for (const text of [
    'lint',
    'file path',
    'test fails',
    'build',
    'commit hook',
    'edit',
    'format code',
    'skill',
    'run',
    'change',
  ]) {
    keystrokes.push(
      await sidebar.evaluate(
        untilDrawn(`const box = document.querySelector('input'); box.value = '${text}'; box.dispatchEvent(new Event('input'));`),
      ),
    );
  }
  figures['Keystroke to sidebar results'] = `${ms(median(keystrokes))}, at worst ${ms(Math.max(...keystrokes))}`;

  const live = { id: 'live', cwd: store.project, at: new Date().toISOString() };
  const logOf = (failures) => claudeLog({ ...live, turns: [{ say: 'Fix the bug' }, ...Array(failures).fill(WRONG_TEST)] });
  write(store.logPath('live'), logOf(2));
  await bench.statusShows(/live/);
  await sleep(3000);
  fs.appendFileSync(store.logPath('live'), logOf(3).slice(logOf(2).length));
  figures['A line appended to a live log, to the status bar'] = ms(
    await timeOnce(() => until(async () => /stuck/.test(await bench.status.textContent()))),
  );

  figures["The extension's longest hold on its host during start-up"] = ms(atStartUp);
  figures["The host's longest stall after that"] = ms(probe.longest());
  const busy = usageOf(store);
  await sleep(WIND_DOWN_MS);
  const idle = usageOf(store);
  await sleep(IDLE_MS);
  figures["The worker's processor time while it winds down"] = `${idle.cpuMs - busy.cpuMs} ms`;
  figures['Its processor time in the idle minute after that'] = `${usageOf(store).cpuMs - idle.cpuMs} ms`;
  figures['Its memory, in use and idle'] = `${busy.megabytes} and ${idle.megabytes} MB`;
  await editor.close();
  return figures;
}

export async function editor(data) {
  execSync('node scripts/package.mjs', { cwd: ROOT });
  const columns = [await measure(laidOut(data, 'bun-app')), await measure(generatedStore(data, 20_000, 100_000))];
  printTable(
    'The editor',
    ['Action', 'bun-app, first start', '20,000 sessions, 100,000 entries'],
    Object.keys(columns[0]).map((name) => [name, ...columns.map((figures) => figures[name])]),
  );
}
