import assert from 'node:assert/strict';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { redact } from '../../src/core/text/redact';
import { UNSUITED } from '../../src/core/text/vendor-secrets';

function scan(rule, content) {
  const ranges = [];
  const context = { createTranslator: () => () => '', report: ({ range }) => ranges.push(range) };
  rule.create(context, {}).file({ content, ext: '', filePath: '' });
  return ranges;
}

/** Texts that match a rule's own expressions, so that a vendor which an update adds is tested too. */
function samplesFor(rule) {
  const sources = [];
  scan(rule, { matchAll: ({ source }) => (sources.push(source), []) });
  return sources.flatMap((source) => {
    const plain = source.replace(/\(\?<?!(?:\\p\{L\}|\\w|\[[^\]]*\])\)|\\b/g, '').replace(/\(\?<\w+>/g, '(');
    return fc.sample(fc.stringMatching(new RegExp(`^(?:${plain})$`)), { seed: 1, numRuns: 100 });
  });
}

describe("redaction's quick checks let through nothing that secretlint finds", () => {
  for (const rule of rules.filter(({ meta }) => !UNSUITED.test(meta.id))) {
    it(rule.meta.id.split('rule-')[1], () => {
      const samples = samplesFor(rule);
      assert.notEqual(samples.length, 0);
      for (const text of samples) {
        // A shorter range can be nothing but "https://".
        const secrets = scan(rule, text).flatMap(([start, end]) => (end - start > 8 ? text.slice(start, end) : []));
        for (const secret of secrets) assert.ok(!redact(text).includes(secret), text);
      }
    });
  }
});
