import assert from 'node:assert/strict';
import fs from 'node:fs';
import { plantedHistory, workHistory } from '../support/histories';
import { jsonLines, Scratch } from '../support/scratch';

const ENTRY = {
  sessionId: 'ses_20260314_1423',
  domain: 'code-development',
  toolChain: ['Read', 'Edit', 'Bash', 'Read', 'Edit'],
  outcome: 'success',
  turnsToCompletion: 5,
  timestamp: '2026-03-14T14:23:11Z',
};

describe('import and export', () => {
  const spellings = {
    'one object': JSON.stringify(ENTRY, null, 2),
    'an array': JSON.stringify([ENTRY]),
    'lines with CRLF, a byte order mark and empty rows': `\ufeff\r\n${JSON.stringify(ENTRY)}\r\n\r\n`,
    'a fenced array with a comment and a trailing comma': `\`\`\`json\n// from the wiki\n[\n${JSON.stringify(ENTRY)},\n]\n\`\`\`\n`,
    'other letter case and date spelling': JSON.stringify({
      ...ENTRY,
      outcome: 'SUCCESS',
      domain: 'Code Development',
      toolChain: ENTRY.toolChain.map((tool) => tool.toLowerCase()),
      timestamp: '2026/03/14 15:23:11 +01:00',
    }),
  };
  for (const [name, text] of Object.entries(spellings)) {
    it(`reads ${name}`, () => {
      const shop = new Scratch();
      assert.deepEqual(shop.json('import', shop.input(text), '--no-embed'), { sessions: 1, added: 1, skipped: [] });
      assert.deepEqual(shop.json('export'), [ENTRY]);
    });
  }

  it('names each bad line, and keeps the good ones', () => {
    const shop = new Scratch();
    const text = `${jsonLines([ENTRY, { ...ENTRY, outcome: 'great' }, { ...ENTRY, timestamp: '03/04/2026' }])}{oops\n`;
    const { added, skipped } = shop.json('import', shop.input(text), '--no-embed');
    assert.equal(added, 1);
    assert.match(
      skipped.map(({ reason }) => reason).join('\n'),
      /^line 2: outcome should be one of.*\nline 3: .*not a clear date.*\nline 4: not valid JSON$/,
    );
  });

  it('fails clearly, storing nothing, when nothing can be used', () => {
    const shop = new Scratch();
    for (const [file, message] of [
      ['missing.json', /does not exist/],
      [shop.input('[{"a":'), /not valid JSON/],
      [shop.input('{"a":1}'), /sessionId is missing/],
    ]) {
      const { code, stderr } = shop.run(['import', file]);
      assert.equal(code, 1);
      assert.match(stderr, message);
    }
    assert.equal(fs.existsSync(shop.path('.nightshift')), false);
  });

  it('keeps an id that looks like a path inside the store', () => {
    const shop = new Scratch();
    shop.import([{ ...ENTRY, sessionId: '../../escape' }]);
    assert.deepEqual(fs.readdirSync(shop.project).sort(), ['.git', '.nightshift']);
    assert.equal(shop.json('sessions')[0].sessionId, '../../escape');
  });

  it('carries lessons and patterns to another project', () => {
    const [from, to] = [new Scratch().log(...workHistory(30)), new Scratch()];
    from.learn();
    to.import(from.json('export'));
    assert.deepEqual(to.json('patterns'), from.json('patterns'));
    assert.deepEqual(
      to.json('lessons').map(({ text }) => text),
      from.json('lessons').map(({ text }) => text),
    );
  });
});

describe('sql', () => {
  let shop;
  before(() => (shop = new Scratch()).import(plantedHistory(12)));

  it('answers queries and refuses changes', () => {
    assert.deepEqual(shop.json('sql', 'select count(*) n from steps'), [{ n: 12 * 9 }]);
    for (const query of ['delete from sessions', "attach 'x.db' as x", 'selec 1']) assert.equal(shop.run(['sql', query]).code, 1);
  });

  it('exports an SQLite file, and never over an existing one', () => {
    shop.json('sql', '--export', 'out.sqlite');
    assert.match(shop.read('out.sqlite'), /^SQLite format 3/);
    assert.match(shop.run(['sql', '--export', 'out.sqlite']).stderr, /exists already/);
  });
});
