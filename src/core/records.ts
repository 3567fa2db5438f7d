import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as v from 'valibot';
import { UserError } from './errors';

/** A record from a user's file, with the words that lead the user to it. */
export interface Located<Value> {
  where: string;
  value: Value;
}

export interface Parsed<Value> {
  records: Located<Value>[];
  errors: Located<string>[];
}

/** Reads one JSON object, an array of them, or JSON Lines. A bad record is named by its place, and the good ones are kept. */
export function parseRecords<Schema extends v.GenericSchema>(text: string, schema: Schema): Parsed<v.InferOutput<Schema>> {
  const parsed: Parsed<v.InferOutput<Schema>> = { records: [], errors: [] };
  for (const { where, value } of splitRecords(text)) {
    const result = value === undefined ? undefined : v.safeParse(schema, value, { abortEarly: true });
    if (result?.success) parsed.records.push({ where, value: result.output });
    else parsed.errors.push({ where, value: result ? describeIssue(result.issues[0]) : 'not valid JSON' });
  }
  return parsed;
}

/** No line of JSON starts like a comment or a Markdown fence. The `m` flag would also see a line after U+2028, inside a string. */
const NOT_A_RECORD = /(?<![^\r\n])[ \t]*(?:#|\/\/|```)[^\r\n]*/g;

function splitRecords(raw: string): Located<unknown>[] {
  if (raw.includes('\0')) throw new UserError('The file is not UTF-8 text. Save it as UTF-8 and try again.');
  const text = raw.replace(NOT_A_RECORD, '');
  const whole = tryParse(text);
  if (Array.isArray(whole)) return whole.map((value: unknown, index) => ({ where: `item ${index + 1}`, value }));
  if (whole !== undefined) return [{ where: 'line 1', value: whole }];
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ where: `line ${index + 1}`, line }))
    .filter(({ line }) => line.trim());
  if (/^\s*(?:\[|\{\s*$)/.test(lines[0]?.line ?? '') && tryParse(lines[0]?.line ?? '') === undefined) {
    throw new UserError(`The file is not valid JSON: ${syntaxErrorIn(text)}.`);
  }
  return lines.map(({ where, line }) => ({ where, value: tryParse(line.trimEnd().replace(/,$/, '')) }));
}

function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const { value, errors } = parseTyped(text);
    return errors.length === 0 ? value : undefined;
  }
}

/** JSON as people type it, with comments and trailing commas. */
function parseTyped(text: string): { value?: unknown; errors: ParseError[] } {
  const errors: ParseError[] = [];
  try {
    return { value: parse(text, errors, { allowTrailingComma: true }), errors };
  } catch {
    // The parser recurses, and runs out of stack on absurd nesting.
    return { errors: [{ error: 1, offset: 0, length: 0 }] };
  }
}

function syntaxErrorIn(text: string): string {
  const [{ error, offset } = { error: 1, offset: 0 }] = parseTyped(text).errors;
  const problem = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return `${problem} on line ${text.slice(0, offset).split('\n').length}`;
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const field = v.getDotPath(issue);
  if (!field) return issue.kind === 'schema' ? 'not a JSON object' : issue.message;
  if (issue.input === undefined) return `${field} is missing`;
  return `${field} ${issue.message.startsWith('Invalid') ? `should be ${issue.expected ?? 'valid'}` : issue.message}`;
}

/** A word without its spaces, full stop or full-width letters. */
export function typedWord(text: string): string {
  return text.normalize('NFKC').trim().replace(/\.$/, '');
}

/** One of `options`, in any letter case, with spaces, hyphens or underscores. */
export function choice<const Option extends string>(
  options: readonly Option[],
  synonyms: Record<string, NoInfer<Option>> = {},
): v.GenericSchema<string, Option> {
  const plain = (text: string): string =>
    typedWord(text)
      .toLowerCase()
      .replace(/[\s_-]+/g, '-');
  const resolve = (text: string): string =>
    options.find((option) => plain(option) === plain(text)) ?? synonyms[plain(text)] ?? text;
  return v.pipe(v.string(), v.transform(resolve), v.picklist(options, `should be one of ${options.join(', ')}`));
}

export const identifier = v.pipe(
  v.union([v.string(), v.number()]),
  v.transform(String),
  v.trim(),
  v.nonEmpty('is empty'),
  v.maxLength(300, 'is longer than 300 characters'),
);

export const numeric = v.pipe(
  v.union(
    [v.number(), v.pipe(v.string(), v.regex(/^\s*-?\d+(?:\.\d+)?\s*$/, 'should be a number'), v.transform(Number))],
    'should be a number',
  ),
  v.finite('should be a number'),
);

const ISO_LIKE =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]\s*(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)?)?\s*(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;

/** A moment from a date with the year first, a month by name, or Unix time. No zone means UTC, so that every machine agrees. */
export function parseMoment(input: string | number): string | undefined {
  const text = String(input).trim();
  const parts = ISO_LIKE.exec(text);
  let time = NaN;
  if (/^\d{9,13}(?:\.\d+)?$/.test(text)) time = Number(text) * (Number(text) < 1e11 ? 1000 : 1);
  else if (parts) {
    const [year, month, day, hour, minute] = parts.slice(1, 6).map((part = '0') => part.padStart(2, '0'));
    const zone = /^[+-]/.test(parts[7] ?? '')
      ? parts[7]?.replace(/^(...):?(..)?$/, (_, hours: string, minutes = '00') => `${hours}:${minutes}`)
      : 'Z';
    const isRealDay = new Date(`${year}-${month}-${day}`).getUTCDate() === Number(day);
    if (isRealDay) time = Date.parse(`${year}-${month}-${day}T${hour}:${minute}${parts[6] ?? ''}${zone}`);
  } else if (/\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\d{4}/i.test(text)) {
    time = Date.parse(/GMT|UTC|\s[+-]\d{4}$|Z$/i.test(text) ? text : `${text} UTC`);
  }
  return time >= 0 && time < 2.5e14 ? new Date(time).toISOString() : undefined;
}

export const moment = v.pipe(
  v.union([v.string(), v.number()]),
  v.check(
    (input) => parseMoment(input) !== undefined,
    ({ input }) =>
      `"${String(input).slice(0, 40)}" is not a clear date; write it with the year first, as in 2026-03-14T14:23:11Z`,
  ),
  v.transform((input) => parseMoment(input) ?? ''),
);
