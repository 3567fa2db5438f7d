export function clip(text: string, limit: number): string {
  // A cut through a surrogate pair would leave text that is not valid Unicode.
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** The same as `\p{Cc}`, which is slow to compile. */
export const CONTROLS = String.raw`\0-\x1f\x7f-\x9f`;
const BLANKS = new RegExp(String.raw`[\s${CONTROLS}]+`, 'g');

export function oneLine(text: string): string {
  return text.replace(BLANKS, ' ').trim();
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;
}

export function percent(rate: number | null): string {
  return rate === null ? 'n/a' : `${Math.round(rate * 100)}%`;
}

export function listed(items: string[], conjunction = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

export function code(text: string): string {
  return `\`${oneLine(text).replaceAll('`', "'")}\``;
}

/** A whole second is written without its zero milliseconds, as people write it. */
export function shortMoment(timestamp: string): string {
  return timestamp.replace('.000Z', 'Z');
}

export function formatEstimate(
  estimate: { value: number; interval: number[] } | null,
  format: (value: number) => string,
): string | null {
  return estimate && `${format(estimate.value)} (${estimate.interval.map(format).join(' to ')})`;
}
