import assert from 'node:assert/strict';
import path from 'node:path';
import fc from 'fast-check';
import { rewrite } from '../../src/agents/managed-file';
import { withoutSection, withSection } from '../../src/core/briefing/marked-section';
import { asPlainLine } from '../../src/core/briefing/priors';
import { UserError } from '../../src/core/errors';
import { parseRecords } from '../../src/core/records';
import { parseShell } from '../../src/core/shell/parse';
import { toTrajectory } from '../../src/core/trajectory/assemble';
import { digestOf } from '../../src/core/trajectory/digest';
import { fromInterchange, interchangeSchema } from '../../src/core/trajectory/interchange';
import { readLog } from '../../src/readers/read-log';
import { AIDER_LOG, SAMPLE_LOGS } from '../support/sample-logs';
import { scratchFolder, THOROUGHNESS, write } from '../support/scratch';

const RUNS = { seed: 1, numRuns: 300 * THOROUGHNESS };
const holds = (...parts) => fc.assert(fc.property(...parts), RUNS);
const madeOf = (...pieces) =>
  fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 30 })
    .map((parts) => parts.join(''));

/** The document with one value, picked by `position`, replaced. */
function withValueReplaced(document, position, replacement) {
  let count = 0;
  JSON.stringify(document, (_, value) => (count++, value));
  let left = 1 + (position % Math.max(1, count - 1));
  return JSON.stringify(document, (_, value) => (left-- === 0 ? replacement : value));
}

describe('for any input', () => {
  it('the marked section comes out again without a trace', () => {
    holds(madeOf('\n', '\r\n', '# Title', '```', '<!-- note -->', ' '), (text) => {
      const once = withSection(text, 'one');
      assert.equal(withSection(once, 'two'), withSection(text, 'two'));
      assert.equal(withoutSection(once), text);
    });
  });

  it('our part of a settings file comes out again without a trace', () => {
    const part = [{ path: ['hooks', 'SessionStart'], append: true, value: { server: 'nightshift' } }];
    holds(
      fc.dictionary(fc.stringMatching(/^[a-g]{1,4}$/), fc.jsonValue({ maxDepth: 2 })),
      fc.constantFrom(0, 2, '\t'),
      (settings, indent) => {
        const text = JSON.stringify(settings, null, indent);
        const { next, footprint } = rewrite('a.json', text, undefined, part);
        assert.deepEqual(JSON.parse(next), { ...JSON.parse(text), hooks: { SessionStart: [part[0].value] } });
        assert.equal(rewrite('a.json', next, footprint, undefined).next, text);
        assert.deepEqual(JSON.parse(rewrite('a.json', `${next}\n`, footprint, undefined).next), JSON.parse(text));
      },
    );
  });

  it('stored text stays one inert line in the priors', () => {
    holds(madeOf('\n', '<!', '--', '-->', '<', '</nightshift>', '<!-- nightshift:end -->', '`', '@file', '](x)'), (text) =>
      assert.doesNotMatch(asPlainLine(text), /[\n\r]|<!--|<\/?nightshift/i),
    );
  });

  it('the shell parser gives an answer', () => {
    holds(
      madeOf('npm test', ' && ', ' | ', '$(', ')', '"', "'", '<<EOF\n', '`', '{ ', 'if ', 'cd ', '\\', '>', '${', '((', '[['),
      (line) => assert.ok(parseShell(line).invocations.every(({ program }) => typeof program === 'string')),
    );
  });

  it('an import is accepted whole or refused with a reason', () => {
    const entry = {
      sessionId: 'a',
      toolChain: ['Bash'],
      outcome: 'success',
      timestamp: '2026-01-01',
      prompt: 'Hi',
      root: '/a',
      steps: [{ tool: 'Bash', input: 'ls', output: 'x', exitCode: 1 }],
    };
    holds(fc.nat(), fc.jsonValue({ maxDepth: 2 }), fc.option(fc.nat(200)), (position, value, cut) => {
      try {
        const { records, errors } = parseRecords(
          withValueReplaced(entry, position, value).slice(0, cut ?? undefined),
          interchangeSchema,
        );
        assert.ok(cut === 0 || records.length + errors.length === 1);
        for (const record of records) assert.equal(typeof digestOf(fromInterchange(record.value)).chain, 'string');
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
    });
  });

  const formats = { ...SAMPLE_LOGS, Aider: ['aider', () => ({ '.aider.chat.history.md': AIDER_LOG })] };
  for (const [format, [agent, filesOf]] of Object.entries(formats)) {
    it(`a damaged log of ${format} gives a usable session or a reason`, async () => {
      const home = scratchFolder();
      const [[file, content]] = Object.entries(await filesOf('/work/shop')).map(([name, bytes]) => [
        write(path.join(home, name), bytes),
        bytes,
      ]);
      const damage = (position, value) => {
        if (!/\.jsonl?$/.test(file))
          return Buffer.from(content).fill(
            JSON.stringify(value),
            position % content.length,
            Math.min(content.length, (position % content.length) + 8),
          );
        const lines = content.trim().split('\n');
        return lines
          .with(position % lines.length, withValueReplaced(JSON.parse(lines[position % lines.length]), position >> 4, value))
          .join('\n');
      };
      const property = fc.asyncProperty(fc.nat(100_000), fc.jsonValue({ maxDepth: 2 }), async (position, value) => {
        write(file, damage(position, value));
        const { sessions, problems } = await readLog(
          { path: file, agent: agent.replace('roo', 'cline') },
          { checkouts: [], rootOf: (folder) => folder },
        );
        assert.ok(sessions.length + problems.length > 0);
        for (const session of sessions) assert.equal(digestOf(toTrajectory(session)).chain.length, session.steps.length);
      });
      await fc.assert(property, RUNS);
    });
  }
});
