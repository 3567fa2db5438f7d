import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { median } from 'simple-statistics';

export const ms = (time) => `${time < 10 ? time.toFixed(2) : Math.round(time)} ms`;
export const against = (time, baseline) => `${ms(time)} (${(time / baseline).toFixed(2)}×)`;

const STOPWATCH = `const { spawnSync } = require('child_process');
const started = performance.now();
const { status } = spawnSync(process.argv[1], process.argv.slice(2), { stdio: [0, 'ignore', 2] });
console.log(performance.now() - started);
process.exitCode = status ?? 1;`;

/** The time of one whole process, which must succeed. A small process starts it, since forking this large one is slow. */
export function timeProcess(program, args, options) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ['-e', STOPWATCH, '--', program, ...args], options);
  assert.equal(status, 0, `${args.join(' ')}: ${stderr}`);
  return Number(stdout);
}

/** The median of each measure. They take turns, so that a slow spell of the machine hits all alike. */
export function sideBySide(rounds, measures) {
  const times = Array.from({ length: rounds }, (_, round) => measures.map((measure) => measure(round)));
  return measures.map((_, index) => median(times.map((round) => round[index])));
}

export const timeOnce = (work) => timeCalls([0], work);

/** Stops a benchmark that leaves out something which users can call. */
export function assertCovered(names, rows) {
  assert.deepEqual(
    names.filter((name) => !rows.some((row) => row === name || row.startsWith(`${name} `) || row.startsWith(`${name},`))),
    [],
  );
}

export async function timeCalls(inputs, call) {
  const times = [];
  for (const input of inputs) {
    const started = performance.now();
    await call(input);
    times.push(performance.now() - started);
  }
  return median(times);
}
