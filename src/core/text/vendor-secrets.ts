import { rules } from '@secretlint/secretlint-rule-preset-recommend';

type Range = readonly [start: number, end: number];
type Scanner = { file?: (source: unknown) => unknown };

// These rules read files, run asynchronously or obey comments in the text; redact.ts covers their secrets itself.
const UNSUITED = /gcp|privatekey|filter-comments|basicauth|database-connection/;

let found: Range[] = [];
let scanners: Scanner[] | undefined;

/** Where secretlint's rules find vendor tokens. They are driven directly, because its engine is asynchronous. */
export function findVendorSecrets(content: string): Range[] {
  const context = { createTranslator: () => () => '', report: ({ range }: { range: Range }) => found.push(range) };
  scanners ??= rules.filter((rule) => !UNSUITED.test(rule.meta.id)).map((rule) => rule.create(context as never, {}) as Scanner);
  found = [];
  for (const scanner of scanners) scanner.file?.({ content, ext: '', filePath: '' });
  return found;
}
