import assert from 'node:assert/strict';
import fs from 'node:fs';
import { repeating, RIGHT_TEST, WRONG_TEST, WRONG_TEST_LESSON } from '../support/histories';
import { jsonLines, Scratch } from '../support/scratch';

const ENTRIES = [
  { id: 'store', text: 'Sessions are cached in src/auth/userStore.ts', kind: 'fact' },
  { id: 'code', text: 'TS2307 means that the codegen has not run', kind: 'failure' },
  { id: 'deploy', text: 'Deploy from the release branch only', kind: 'skill' },
];

describe('the knowledge base without a model', () => {
  const found = (shop, ...args) => shop.json('kb', 'search', ...args).results.map(({ id }) => id);
  const filled = () => {
    const shop = new Scratch();
    shop.json('kb', 'import', shop.input(jsonLines(ENTRIES)));
    return shop;
  };

  it('finds identifiers, paths, error codes and half-typed words, and says that it uses keywords only', () => {
    const shop = filled();
    for (const query of ['userStore', 'user store', 'src/auth/userStore.ts', 'cach'])
      assert.equal(found(shop, query)[0], 'store');
    assert.deepEqual(found(shop, 'ts2307'), ['code']);
    assert.match(shop.run(['kb', 'search', 'deploy']).stderr, /Keyword search only/);
    const { entries, model } = shop.json('kb', 'stats');
    assert.deepEqual([entries, model], [3, null]);
  });

  it('reads both tiers, and filters by kind and tier', () => {
    const shop = filled();
    const { id } = shop.json('kb', 'add', 'Deploy on weekdays', '--tier', 'global');
    assert.deepEqual(found(shop, 'deploy').sort(), ['deploy', id]);
    assert.deepEqual(found(shop, 'deploy', '--tier', 'global'), [id]);
    assert.deepEqual(found(shop, 'deploy', '--kind', 'skill'), ['deploy']);
    assert.deepEqual(found(new Scratch({ home: shop.home }), 'deploy'), [id]);
  });

  it('answers any query with a line of JSON', () => {
    const queries = ['"', "'; DROP TABLE entries; --", 'deploy AND (OR', '🙂', '', '\\', 'deploy '.repeat(15_000)];
    const { code, stdout } = filled().run(['kb', 'search', '--stdin', '--json'], { input: `${queries.join('\n')}\n` });
    assert.equal(code, 0);
    assert.deepEqual(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).results.length),
      [0, 0, 1, 0, 0, 0, 1],
    );
  });

  it('names a bad import line, keeps ids and merges nothing', () => {
    const shop = new Scratch();
    const { skipped } = shop.json('kb', 'import', shop.input('{"id":1,"text":"same"}\n{"text":7}\n{"id":"b","text":"same"}\n'));
    assert.match(skipped[0].reason, /^line 2: text/);
    assert.deepEqual(
      shop
        .json('kb', 'export')
        .map(({ id }) => id)
        .sort(),
      ['1', 'b'],
    );
  });

  it('takes nothing inside an imported text for a comment', () => {
    const shop = new Scratch();
    const text = 'Setup\u2028# Install\n// first';
    shop.json('kb', 'import', shop.input(`# notes\n${jsonLines([{ text }])}`));
    assert.equal(shop.json('kb', 'export')[0].text, text);
  });

  it("redacts a vendor's token that happens to hold no digit", () => {
    const { text } = new Scratch().json('kb', 'add', `Linear takes ${['lin', 'api', 'Abcdefghij'.repeat(4)].join('_')}`);
    assert.equal(text, 'Linear takes [REDACTED]');
  });

  it('erases a forgotten entry', () => {
    const shop = filled();
    shop.json('kb', 'forget', 'code');
    assert.doesNotMatch(shop.read('.nightshift/kb/entries.jsonl'), /TS2307/);
    assert.equal(shop.run(['kb', 'forget', 'code']).code, 1);
  });

  it('keeps an edit, a pin and a dismissal through later learning', () => {
    const shop = new Scratch().log(...repeating([WRONG_TEST, RIGHT_TEST]));
    shop.learn();
    const [mistake, command] = shop.json('lessons');
    assert.deepEqual([mistake.text, mistake.sessions, mistake.wastedCalls], [WRONG_TEST_LESSON, 3, 2]);
    shop.json('kb', 'edit', command.id, 'Tests: `npm run test:unit`.');
    shop.json('kb', 'pin', command.id);
    shop.log(...repeating([WRONG_TEST, RIGHT_TEST], 2, 3)).learn();
    assert.deepEqual(
      shop.json('lessons').map(({ text }) => text),
      ['Tests: `npm run test:unit`.', WRONG_TEST_LESSON],
    );
    shop.json('kb', 'dismiss', mistake.id);
    shop.log(...repeating([WRONG_TEST, RIGHT_TEST], 2, 5)).learn();
    fs.rmSync(shop.path('.nightshift/index'), { recursive: true });
    assert.deepEqual(
      shop.json('lessons').map(({ id }) => id),
      [command.id],
    );
  });

  it('retires a lesson when a file that it relied on vanishes', () => {
    const shop = new Scratch().log(...repeating([{ read: 'src/db.js', error: 'File does not exist.' }, { read: 'src/db.ts' }]));
    shop.write('src/db.ts', '');
    shop.learn();
    assert.match(shop.json('priors').text, /the path is `src\/db.ts`/);
    fs.rmSync(shop.path('src/db.ts'));
    shop.learn();
    assert.doesNotMatch(shop.json('priors').text, /db\.ts/);
  });

  it('logs what the librarian drops, and undoes it for good', () => {
    const shop = filled();
    const { id } = shop.json('kb', 'add', 'Be careful and write good code.');
    assert.equal(shop.json('kb', 'consolidate').dropped, 1);
    assert.match(shop.json('kb', 'log').actions[0].reason, /too vague/);
    shop.json('kb', 'undo');
    assert.equal(shop.json('kb', 'consolidate').dropped, 0);
    assert.ok(shop.json('kb', 'list').some((entry) => entry.id === id));
  });
});
