import fs from 'node:fs';
import path from 'node:path';
import { newEntry } from '../../src/engine/knowledge/entries';
import { WITH_MODEL } from '../support/embedding-model';
import { pick, seeded, workHistory } from '../support/histories';
import { printTable } from '../support/public-data';
import { jsonLines, Scratch, write } from '../support/scratch';

// Agents delete their logs after some weeks, so a large store has far fewer logs than sessions.
const LOGS_KEPT = 200;
const made = new Map();

/** The id that a user's note gets. */
export const idOf = (text) => newEntry(text, 'fact', 'user').id;

function once(name, make) {
  if (!made.has(name)) made.set(name, make());
  // Only the model's download needs these. Node reads them as it starts, which would hide a slow start in a ratio.
  delete made.get(name).env.NODE_EXTRA_CA_CERTS;
  return made.get(name);
}

/** Short entries of real words: stretches of eight words from the retrieval sets. */
function realEntries(data, count) {
  const words = ['cosqa-dev', 'hadoop-duplicates'].flatMap((name) =>
    data.retrieval(name).corpus.flatMap(({ text }) => text.match(/[A-Za-z]{2,14}/g) ?? []),
  );
  const random = seeded(1);
  return Array.from({ length: count }, (_, index) => {
    const start = Math.floor(random() * (words.length - 8));
    return { id: `e${index}`, text: words.slice(start, start + 8).join(' '), kind: pick(random, ['fact', 'skill']) };
  });
}

export function generatedStore(data, sessions, entries) {
  return once(`${sessions} ${entries}`, () => {
    const history = workHistory(sessions, { first: -sessions });
    const store = new Scratch({ env: WITH_MODEL }).log(...history);
    store.learn();
    for (const { id } of history.slice(0, -LOGS_KEPT)) fs.rmSync(store.logPath(id));
    store.learn();
    store.json('kb', 'import', store.input(jsonLines(realEntries(data, entries))));
    return store;
  });
}

/** A real history, laid out as the logs of a scratch project. */
export function laidOut(data, name) {
  const store = new Scratch({ env: WITH_MODEL, name });
  const folder = path.join(data.history(name), '.claude/projects/-home-dev-project');
  for (const file of fs.readdirSync(folder)) {
    write(
      store.logPath(path.basename(file, '.jsonl')),
      fs.readFileSync(path.join(folder, file), 'utf8').replaceAll('/home/dev/project', store.project),
    );
  }
  return store;
}

function realStore(data, name) {
  return once(name, () => {
    const store = laidOut(data, name);
    store.json('learn');
    return store;
  });
}

/** Prints a table with a column for each store. `measure` gives one column, as an object with a cell for each row. */
export async function printByStore(data, title, heading, measure) {
  const stores = storesOf(data);
  const columns = [];
  for (const store of Object.values(stores)) columns.push(await measure(store));
  const names = Object.keys(columns[0]);
  printTable(
    title,
    [heading, ...Object.keys(stores)],
    names.map((name) => [name, ...columns.map((cells) => cells[name])]),
  );
  return names;
}

/** The stores that every interface is timed on, by their column's heading. */
const storesOf = (data) => ({
  '200 sessions, 1,000 entries': generatedStore(data, 200, 1000),
  'bun-app': realStore(data, 'bun-app'),
  'go-cli': realStore(data, 'go-cli'),
  '20,000 sessions, 100,000 entries': generatedStore(data, 20_000, 100_000),
});
