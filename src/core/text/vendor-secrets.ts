import type * as Preset from '@secretlint/secretlint-rule-preset-recommend';
import { anyOf } from './regex';

type Range = readonly [start: number, end: number];
type Scanner = { file?: (source: unknown) => unknown };

// These rules read files, run asynchronously or obey comments in the text; redact.ts covers their secrets itself.
export const UNSUITED = /gcp|privatekey|filter-comments|basicauth|database-connection/;

/** Each of the other rules needs one of these, and one look is far cheaper than running them all. A test keeps the list whole. */
const VENDOR_HINT = anyOf('i', [
  /secret_?access_?key|x-oauth-basic|_authToken=|hooks\.slack\.com|T3BlbkFJ|dapi[0-9a-f]{32}/,
  /(?:npm|shp[a-z]{2}|k_live|k_test|gh[pousr]|_pat|glc|glsa|gsk|hf|lin_api|ntn|ops|vc[acikpr]|figd|cfk|cf[au]t)_/,
  /(?:xox[a-z]|xapp|glpat|sk-ant|tskey)-|(?:SG|hv[bsr])\./,
]);

let found: Range[] = [];
let scanners: Scanner[] | undefined;

/** Where secretlint's rules find vendor tokens. They are driven directly, because its engine is asynchronous. */
export function findVendorSecrets(content: string): Range[] {
  if (!VENDOR_HINT.test(content)) return [];
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most histories never need them, and `import()` is asynchronous.
  const { rules } = require('@secretlint/secretlint-rule-preset-recommend') as typeof Preset;
  const context = { createTranslator: () => () => '', report: ({ range }: { range: Range }) => found.push(range) };
  scanners ??= rules.filter((rule) => !UNSUITED.test(rule.meta.id)).map((rule) => rule.create(context as never, {}) as Scanner);
  found = [];
  for (const scanner of scanners) scanner.file?.({ content, ext: '', filePath: '' });
  return found;
}
