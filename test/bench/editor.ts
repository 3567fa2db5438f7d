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
import { ms, timeCalls } from './timing';

const MODEL_IDLE_MS = 125_000;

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
  const elapsed = (work) => timeCalls([0], work);
  const toScore = await elapsed(() => bench.statusShows(/SIS \d+\/100/));
  await sleep(3000);
  probe.reset();
  const toLessons = await elapsed(async () => {
    await bench.status.click();
    await (await bench.view('insights')).locator('.entry').first().waitFor();
  });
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
    await elapsed(() => until(async () => /stuck/.test(await bench.status.textContent()))),
  );

  await sleep(10_000);
  figures["The extension host's longest stall during all that"] = ms(probe.longest());
  const busy = usageOf(store);
  await sleep(30_000);
  figures["The worker's processor time in 30 idle seconds"] = `${usageOf(store).cpuMs - busy.cpuMs} ms`;
  await sleep(MODEL_IDLE_MS - 30_000);
  figures["The worker's memory, in use and after two idle minutes"] = `${busy.megabytes} and ${usageOf(store).megabytes} MB`;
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
