import { styleText } from 'node:util';
import { clip, CONTROLS, oneLine } from '../core/text/format';
import type { Problem } from '../core/trajectory/types';

const PROBLEMS_SHOWN = 10;
const UNWANTED_CONTROL = new RegExp(String.raw`(?![\n\t])[${CONTROLS}]`, 'g');

/** Text from logs must not be able to move the cursor or retitle the terminal. */
function inert(text: string): string {
  return text.replace(UNWANTED_CONTROL, '');
}

function hasColour(): boolean {
  return process.stdout.isTTY && !process.env.NO_COLOR;
}

export function styled(style: Parameters<typeof styleText>[0], text: string): string {
  return hasColour() ? styleText(style, inert(text)) : inert(text);
}

export function print(text: string): void {
  // Our own colours are the only escape sequences let through.
  const controls = new RegExp(String.raw`(\x1b\[[0-3]?\dm)|${UNWANTED_CONTROL.source}`, 'g');
  if (text) process.stdout.write(`${text.replace(controls, hasColour() ? '$1' : '')}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

/** Columns line up, figures to the right, and the last column gives way to the terminal's width. */
export function table(headings: string[], rows: (string | number | null | undefined)[][], whenEmpty = ''): string {
  if (rows.length === 0) return whenEmpty;
  const cells = [headings, ...rows].map((row) => row.map((cell) => oneLine(String(cell ?? '–'))));
  const widths = headings.map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0));
  const isFigure = headings.map((_, column) => cells.slice(1).every((row) => /^[$\d.%–-]*$|^n\/a$/.test(row[column] ?? '')));
  const lines = cells.map((row) =>
    row
      .map((cell, column) => (isFigure[column] ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0)))
      .join('  ')
      .trimEnd(),
  );
  const fitted = lines.map((line) =>
    process.stdout.isTTY && process.stdout.columns > 40 ? clip(line, process.stdout.columns) : line,
  );
  return [styled('bold', fitted[0] ?? ''), ...fitted.slice(1)].join('\n');
}

export function describeSkipped(problems: Problem[]): string {
  if (problems.length === 0) return '';
  const more =
    problems.length > PROBLEMS_SHOWN ? [`  … and ${problems.length - PROBLEMS_SHOWN} more; --json lists them all.`] : [];
  return ['', 'Skipped:', ...problems.slice(0, PROBLEMS_SHOWN).map(({ path, reason }) => `  ${path}: ${reason}`), ...more].join(
    '\n',
  );
}

/** Shows how far long work has got, on a terminal only. */
export function progress(label: string): (done: number, total: number) => void {
  return (done, total) => {
    if (process.stderr.isTTY)
      process.stderr.write(`\r\u001b[K${done < total ? `${label} ${Math.floor((100 * done) / total)}%` : ''}`);
  };
}

export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = (await import('node:readline/promises')).createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '');
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}
