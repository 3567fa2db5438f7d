import assert from 'node:assert/strict';
import path from 'node:path';
import { claudeRecords } from '../support/claude-log';
import { AIDER_LOG, PROMPT, SAMPLE_LOGS } from '../support/sample-logs';
import { filesUnder, Scratch, write } from '../support/scratch';

describe('readers', () => {
  for (const [format, [agent, filesOf]] of Object.entries(SAMPLE_LOGS)) {
    it(`find and read ${format}`, async () => {
      const shop = new Scratch();
      for (const [name, content] of Object.entries(await filesOf(shop.project))) write(path.join(shop.home, name), content);
      const logs = filesUnder(shop.home);
      assert.equal(new Scratch({ home: shop.home }).learn().sessions, 0);
      assert.deepEqual(shop.learn(), { sessions: 1, added: 1, skipped: [] });

      const session = shop.json('sessions', 's1');
      assert.deepEqual([session.agent, session.messages[0].text, session.outcome], [agent, PROMPT, 'success']);
      assert.deepEqual(
        session.steps.map(({ tool, isError }) => tool + (isError ? '!' : '')),
        ['Read', 'Bash!', 'Edit', 'Bash'],
      );
      assert.deepEqual(filesUnder(shop.home, /^\.nightshift/), logs);
      assert.doesNotMatch(JSON.stringify(filesUnder(shop.path('.nightshift'))), /login-of-the-user/);

      const elsewhere = new Scratch();
      elsewhere.learn('--from', shop.home);
      assert.deepEqual(
        elsewhere.json('sessions').map(({ toolChain }) => toolChain),
        [session.toolChain],
      );
    });
  }

  it('find the same in a Claude Code log whether or not its spelling lets lines go unparsed', () => {
    const turns = [{ say: 'Fix it' }, { read: 'a.js', output: '\ttotal();' }, { run: 'npm test', exit: 1 }, { grep: 'total' }];
    const records = claudeRecords({ id: 's1', cwd: '/shop', turns }).flatMap((record) => {
      if (record.type === 'user') return record;
      const { model, id, content } = record.message;
      const line = (blocks, output_tokens) => ({
        ...record,
        message: { model, id, type: 'message', role: 'assistant', content: blocks, usage: { output_tokens } },
      });
      const prose = { type: 'text', text: 'Let me look.' };
      return [line([{ type: 'thinking', thinking: '…' }], 1), line([prose, ...content], 2), line([prose], 30)];
    });
    const [compact, spaced] = [0, 1].map((indent) => {
      const shop = new Scratch();
      const lines = records.map((record) => `${JSON.stringify(record, null, indent).replaceAll('\n', '')}\n`);
      shop.learn('--from', write(path.join(shop.home, 's1.jsonl'), lines.join('')));
      return { ...shop.json('sessions', 's1'), source: undefined };
    });
    assert.deepEqual(compact, spaced);
    assert.deepEqual([compact.toolChain, compact.usage.output], [['Read', 'Bash', 'Grep'], 90]);
  });

  it("see Roo Code's failed diff and the feedback of a refusal", () => {
    const shop = new Scratch();
    const diff = '<<<<<<< SEARCH\n:start_line:1\n-------\n  total();\n=======\n  sum();\n>>>>>>> REPLACE';
    const turns = [
      ['read_file', { path: 'a.js' }, '1 | \ttotal();'],
      ['apply_diff', { path: 'a.js', diff }, '<error_details>\nNo sufficiently similar match found\n</error_details>'],
      ['execute_command', { command: 'npm i' }, '{"status":"denied","feedback":"Use pnpm"}'],
    ].flatMap(([name, input, content], at) => [
      { role: 'assistant', content: [{ type: 'tool_use', id: `c${at}`, name, input }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: `c${at}`, content }] },
    ]);
    const log = write(path.join(shop.home, 'roo-1/api_conversation_history.json'), JSON.stringify(turns));
    shop.learn('--from', log);
    const { steps, messages } = shop.json('sessions', 'roo-1');
    assert.deepEqual(steps[1].causes, [{ kind: 'edit-miss', subject: 'tabs', file: 'a.js' }]);
    assert.deepEqual([steps[2].unsettled, messages[0].kind, messages[0].text], ['rejected', 'feedback', 'Use pnpm']);
  });

  it("read Aider's history, unless it came with the repository", () => {
    const shop = new Scratch();
    shop.write('.aider.chat.history.md', AIDER_LOG);
    shop.git('add', '-A');
    assert.match(shop.learn().skipped[0].reason, /tracked by git/);
    shop.git('rm', '-q', '--cached', '.aider.chat.history.md');
    shop.learn();
    assert.deepEqual(
      shop.json('sessions').map(({ toolChain, failures }) => [toolChain, failures]),
      [[['Edit', 'Edit', 'Bash'], 1]],
    );
  });

  it('lose only a database that cannot be read, and say why', async () => {
    const shop = new Scratch();
    for (const [name, content] of Object.entries(await SAMPLE_LOGS['Copilot CLI'][1](shop.project)))
      write(path.join(shop.home, name), content);
    write(path.join(shop.home, '.local/share/opencode/opencode.db'), 'SQLite format 3\0 and nothing else');
    const { sessions, skipped } = shop.learn();
    assert.equal(sessions, 1);
    assert.match(skipped[0].reason, /cannot be read: .*not a database/);
  });
});
