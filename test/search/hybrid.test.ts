import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { WITH_MODEL } from '../support/embedding-model';
import { generatedEntries, hour, repeating, RIGHT_TEST, WRONG_TEST, WRONG_TEST_LESSON } from '../support/histories';
import { connectMcp } from '../support/mcp-client';
import { filesUnder, jsonLines, Scratch, scratchFolder } from '../support/scratch';
import { madeUpSecrets } from '../support/secrets';

const ENTRIES = [
  { id: 'db', text: 'Start Postgres in Docker before the integration suite.', kind: 'skill' },
  { id: 'money', text: 'Amounts are whole cents, never floats.', kind: 'fact' },
  { id: 'code', text: 'TS2307 means that the generator has not run.', kind: 'failure' },
];

function filled(entries = ENTRIES) {
  const shop = new Scratch({ env: WITH_MODEL });
  shop.json('kb', 'import', shop.input(jsonLines(entries)));
  return shop;
}
const best = (shop, ...args) => shop.json('kb', 'search', ...args).results[0]?.id;
const bytesUnder = (folder) => Object.values(filesUnder(folder)).join('').length;

describe('hybrid search', () => {
  it('finds by meaning and by exact code, with filters, through the CLI and MCP', async () => {
    const shop = filled();
    assert.equal(shop.json('kb', 'stats').model, WITH_MODEL.NIGHTSHIFT_MODEL);
    assert.deepEqual(
      [best(shop, 'database container'), best(shop, 'how is money represented'), best(shop, 'TS2307')],
      ['db', 'money', 'code'],
    );
    assert.notEqual(best(shop, 'database container', '--kind', 'fact'), 'db');
    for (const query of ['"\'; DROP TABLE entries; --', '🙂', 'a AND (', 'x'.repeat(100_000)])
      assert.ok(shop.json('kb', 'search', query).model);
    const mcp = await connectMcp(shop);
    assert.match(await mcp.call('search', { query: 'database container', limit: 1 }), /Postgres/);
    await mcp.close();
  });

  it('ranks a new lesson among thousands of imported entries, and follows its edits', async () => {
    const shop = filled([...ENTRIES, ...generatedEntries(2100).map(({ id, text }) => ({ id, text: text.slice(0, 30) }))]);
    const mcp = await connectMcp(shop);
    const found = (query, filter) => mcp.call('search', { query, limit: 1, ...filter });
    assert.match(await found('database container'), /Postgres/);
    const { id } = shop.json('kb', 'add', 'Parcels leave the warehouse at noon.', '--kind', 'diagnosis');
    assert.match(await found('when do shipments go out'), /Parcels/);
    assert.match(await found('wareh'), /Parcels/);
    assert.match(await found('postgres warehouse', { kind: 'diagnosis' }), /Parcels/);
    assert.match(await found('postgres docker warehouse'), /Postgres/);
    shop.json('kb', 'edit', id, 'Parcels leave the warehouse at dawn.');
    assert.match(await found('dawn'), /at dawn/);
    shop.json('kb', 'dismiss', id);
    assert.doesNotMatch(await found('parcels'), /Parcels/);
    await mcp.close();
  });

  it('leaves the index alone when a lesson only gains evidence', () => {
    const shop = filled().log(...repeating([WRONG_TEST, RIGHT_TEST]));
    shop.json('learn');
    const index = filesUnder(shop.path('.nightshift/index/search'));
    assert.equal(shop.log(...repeating([WRONG_TEST, RIGHT_TEST], 1, 10)).json('learn').added, 1);
    assert.deepEqual(filesUnder(shop.path('.nightshift/index/search')), index);
    assert.equal(shop.json('kb', 'search', 'no such script').results[0].text, WRONG_TEST_LESSON);
  });

  it('rebuilds an index that is damaged or deleted', () => {
    const shop = filled();
    for (const name of Object.keys(filesUnder(shop.path('.nightshift/index/search'), /synced/)))
      shop.write(`.nightshift/index/search/${name}`, 'garbage');
    assert.equal(best(shop, 'database container'), 'db');
    fs.rmSync(shop.path('.nightshift/index'), { recursive: true });
    assert.equal(best(shop, 'database container'), 'db');
  });

  it('rebuilds for another model, and falls back on keywords when that cannot load', () => {
    const shop = filled();
    const indexes = () => fs.readdirSync(shop.path('.nightshift/index/search')).filter((name) => name !== 'synced');
    const before = indexes();
    shop.env.NIGHTSHIFT_MODEL = path.join(WITH_MODEL.NIGHTSHIFT_MODEL_CACHE, WITH_MODEL.NIGHTSHIFT_MODEL);
    assert.equal(best(shop, 'database container'), 'db');
    assert.ok(indexes().length === 1 && indexes()[0] !== before[0]);
    shop.env.NIGHTSHIFT_MODEL = scratchFolder();
    const { results, model, note } = shop.json('kb', 'search', 'postgres');
    assert.deepEqual([results[0].id, model], ['db', null]);
    assert.match(note, /Keyword search only: the model .* could not be loaded/);
  });

  it('erases a forgotten entry from the index too', () => {
    const shop = filled();
    const stored = () => Object.values(filesUnder(shop.path('.nightshift'))).join();
    assert.match(stored(), /ts2307/);
    shop.json('kb', 'forget', 'code');
    assert.doesNotMatch(stored(), /ts2307/i);
    assert.equal(best(shop, 'database container'), 'db');
  });

  it('stays within three times its live data after 10,000 writes', function () {
    this.timeout(400_000);
    const shop = filled();
    for (let round = 0; round < 20; round++)
      shop.json(
        'kb',
        'import',
        shop.input(jsonLines(generatedEntries(500, round).map(({ id, text }) => ({ id, text: text.slice(0, 30) })))),
      );
    const live = bytesUnder(shop.path('.nightshift/kb')) + 503 * 384 * 4;
    assert.ok(bytesUnder(shop.path('.nightshift')) < 3 * live);
  });
});

describe('the librarian', () => {
  const mergedOf = (pairs) => filled(pairs.flat().map((text) => ({ text }))).json('kb', 'consolidate').merged;

  it('merges paraphrases', () => {
    const pairs = [
      ['The integration tests need a running Postgres container.', 'Integration tests require a running Postgres container.'],
      ['Run `make generate` after editing the protobuf files.', 'After you edit the protobuf files, run `make generate`.'],
      ['Use pnpm, not npm.', 'Use pnpm instead of npm.'],
    ];
    assert.equal(mergedOf(pairs), 3);
  });

  it('finds a paraphrase among hundreds of entries that state no hard fact', () => {
    const word = (number) => [...String(number)].map((digit) => 'bcdfghjklm'[digit]).join('o');
    const others = Array.from({ length: 300 }, (_, at) => `the ${word(at + 100)} holds a ${word(at + 500)}`);
    const pair = ['the integration tests need a running container', 'integration tests require a running container'];
    const shop = filled([pair[0], ...others, pair[1]].map((text) => ({ text })));
    shop.json('kb', 'consolidate');
    assert.equal(shop.json('kb', 'export').filter(({ text }) => pair.includes(text)).length, 1);
  });

  it('never merges entries that differ in command, path, number, order or negation', () => {
    const pairs = [
      ['use pnpm, not npm', 'use npm, not pnpm'],
      ['The settings live in config/app.yaml.', 'The settings live in config/api.yaml.'],
      ['The server listens on port 8080.', 'The server listens on port 8081.'],
      ['Run the tests before the build.', 'Run the build before the tests.'],
      ['Commit the lock file.', 'Do not commit the lock file.'],
    ];
    assert.equal(mergedOf(pairs), 0);
  });
});

describe('secrets', () => {
  it('of 43 kinds, in prompts, commands, output, imports and notes, are in no file that is written', () => {
    const secrets = [1, 2, 3].flatMap(madeUpSecrets);
    const shop = new Scratch({ env: WITH_MODEL });
    const turnsWith = (text) => [
      { say: `Deploy with ${text}` },
      { run: `echo ${text}`, exit: 1, output: `Error: rejected ${text}` },
      { run: 'make', output: text },
      { tool: 'WebFetch', input: { url: text } },
      { say: `Always use ${text}` },
    ];
    shop.log(...secrets.map(([text], index) => ({ id: `secret-${index}`, at: hour(index), turns: turnsWith(text) })));
    shop.import(
      secrets.map(([text], index) => ({
        sessionId: `import-${index}`,
        toolChain: ['Bash'],
        outcome: 'failed',
        timestamp: hour(index),
        prompt: text,
        task: text,
        steps: [{ tool: 'Bash', input: text, output: text, isError: true }],
      })),
    );
    shop.json('kb', 'import', shop.input(jsonLines(secrets.map(([text]) => ({ text: `Note: ${text}` })))));
    assert.equal(shop.json('learn').sessions, 2 * secrets.length);
    shop.json('priors', '--write', 'CLAUDE.md');
    shop.json('sql', '--export', 'all.sqlite');
    const written = [shop.project, path.join(shop.home, '.nightshift')]
      .flatMap((folder) => Object.values(filesUnder(folder)))
      .join()
      .toLowerCase();
    assert.deepEqual(
      secrets.filter(([, secret]) => written.includes(secret.toLowerCase().slice(-12))).map(([text]) => text),
      [],
    );
  });
});
