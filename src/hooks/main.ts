import { readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { hasCode } from '../core/errors';
import { answerHook } from '../engine/hook';
import type * as SessionEnd from './session-end';

const LARGEST_INPUT = 16 * 1024 * 1024;

/** Reads standard input without streams, which take longer to load than the hook takes to run. Input past the limit is dropped. */
function readInput(): string {
  const chunk = Buffer.allocUnsafe(64 * 1024);
  const chunks: Buffer[] = [];
  for (let total = 0; ;) {
    try {
      const size = readSync(0, chunk);
      if (size === 0) return total < LARGEST_INPUT ? new TextDecoder().decode(Buffer.concat(chunks)) : '';
      if ((total += size) < LARGEST_INPUT) chunks.push(Buffer.from(chunk.subarray(0, size)));
    } catch (error) {
      if (!hasCode(error, 'EAGAIN')) return Buffer.concat(chunks).toString();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** Whatever happens, the exit code is 0: any other could block the agent. */
async function main(): Promise<void> {
  const [agent, event] = process.argv.slice(3).filter((word) => !word.startsWith('-'));
  if (!agent) return void writeSync(2, 'Usage: nightshift hook <agent> [event], with the hook call as JSON on standard input.\n');
  const learn = (folder: string, withinMs: number): Promise<void> =>
    (createRequire(__filename)('./session-end.js') as typeof SessionEnd).learnWithin(folder, withinMs);
  const reply = await answerHook({ agent, event, input: JSON.parse(readInput()), learn });
  if (reply) writeSync(1, `${reply}\n`);
}

void main()
  .catch(() => undefined)
  .then(() => process.exit(0));
