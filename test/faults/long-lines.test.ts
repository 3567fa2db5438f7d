import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { hour } from '../support/histories';
import { CLI, jsonLines, Scratch } from '../support/scratch';

const UNITS = [
  'a',
  ' ',
  '\n',
  'a/',
  'a.',
  'a:',
  '1:',
  '(',
  '$(',
  '"',
  '`',
  '<a>',
  '\\',
  'token=',
  'aA1',
  '-',
  '://',
  'error ',
  '<system-reminder>',
  '<nightshift>',
  '-----BEGIN PRIVATE KEY-----',
  'é',
];

/** Quadratic work on these lines would take hours, so a generous cap tells it from a slow machine. */
function underCaps(shop, args, input) {
  const options = { cwd: shop.project, env: shop.env, input, timeout: 60_000, maxBuffer: 1e9, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--max-old-space-size=256', CLI, ...args], options);
  assert.equal(status, 0, stderr);
  return stdout;
}

describe('a long line of one repeated piece', () => {
  const lines = (length) => UNITS.map((unit) => unit.repeat(length / unit.length));

  it('is read from any field of a log', () => {
    const turnsWith = (line) => [
      { say: `a${line}` },
      { run: line, exit: 1, output: line },
      { run: 'npm test | tail', output: line },
      { read: line, output: line },
      { read: 'a', output: line },
      { edit: 'a', from: line, error: `String to replace not found ${line}` },
      { grep: line, output: line },
      { say: line },
    ];
    const shop = new Scratch().log(
      ...lines(400_000).map((line, index) => ({ id: `long-${index}`, at: hour(index), turns: turnsWith(line) })),
    );
    assert.deepEqual(JSON.parse(underCaps(shop, ['learn', '--no-embed', '--json'])), {
      sessions: UNITS.length,
      added: UNITS.length,
      skipped: [],
    });
  });

  it('is stored, searched, tidied and answered by hooks', () => {
    const shop = new Scratch();
    const texts = lines(99_000).map((line) => `a${line}z`);
    underCaps(shop, ['kb', 'import', '-'], jsonLines(texts.map((text, id) => ({ id, text }))));
    underCaps(shop, ['kb', 'consolidate']);
    assert.equal(underCaps(shop, ['kb', 'search', '--stdin'], jsonLines(texts)).trim().split('\n').length, UNITS.length);
    for (const line of lines(400_000)) {
      const fields = { tool_name: 'Bash', tool_input: { command: line }, error: line, prompt: line };
      for (const event of ['UserPromptSubmit', 'PostToolUseFailure'])
        underCaps(shop, ['hook', 'claude'], JSON.stringify({ hook_event_name: event, ...fields }));
    }
  });
});
