/** Starts the prompt of every model call that NightShift makes for its own housekeeping. */
export const HOUSEKEEPING_MARK = '[NightShift housekeeping]';

const OPEN = '<nightshift>';
const CLOSE = '</nightshift>';
const OWN_TEXT = /<nightshift>[\s\S]*?(?:<\/nightshift>|$)|<!-- nightshift:begin[\s\S]*?(?:nightshift:end -->|$)/g;

/** Wraps text that is handed to an agent, so that it is recognised when it comes back in a log. */
export function markAsOwn(text: string): string {
  return `${OPEN}\n${text}\n${CLOSE}`;
}

export function withoutOwnText(text: string): string {
  return text.includes('nightshift') ? text.replace(OWN_TEXT, '') : text;
}
