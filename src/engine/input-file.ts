import { readFileSync, statSync } from 'node:fs';
import type { GenericSchema, InferOutput } from 'valibot';
import { UserError } from '../core/errors';
import { parseRecords, type Located } from '../core/records';
import type { Problem } from '../core/trajectory/types';

const LARGEST_INPUT_MB = 256;

export interface Input<Value> {
  records: Located<Value>[];
  skipped: Problem[];
}

/** The records of a file that the user hands over, or of standard input for `-`. It is an error if none can be used. */
export function readInputFile<Schema extends GenericSchema>(path: string, schema: Schema): Input<InferOutput<Schema>> {
  const stats = path === '-' ? undefined : statSync(path, { throwIfNoEntry: false });
  if (path !== '-' && (!stats || stats.isDirectory()))
    throw new UserError(`${path} ${stats ? 'is a folder, not a file' : 'does not exist'}.`);
  if ((stats?.size ?? 0) > LARGEST_INPUT_MB * 2 ** 20)
    throw new UserError(`${path} is over the limit of ${LARGEST_INPUT_MB} MB. Split it and import the parts.`);
  const { records, errors } = parseRecords(decode(readFileSync(path === '-' ? 0 : path), path), schema);
  const skipped = errors.map(({ where, value }) => ({ path, reason: `${where}: ${value}` }));
  if (records.length === 0 && skipped.length > 0)
    throw new UserError(
      `Nothing in ${path} could be used.\n${skipped
        .slice(0, 5)
        .map(({ reason }) => `  ${reason}`)
        .join('\n')}`,
    );
  return { records, skipped };
}

function decode(bytes: Buffer, path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UserError(`${path} is not UTF-8 text. Save it as UTF-8 and try again.`);
  }
}
