import { UserError } from '../errors';

const BEGIN = '<!-- nightshift:begin (managed by NightShift; edits inside are replaced) -->';
const END = '<!-- nightshift:end -->';

export interface Span {
  start: number;
  end: number;
}

/** Where our section lies, markers included. Markers inside a code fence are the user's own text. */
export function findSection(text: string): Span | undefined {
  const markers: { isBegin: boolean; start: number; end: number }[] = [];
  let fence: { mark: string; markersBefore: number } | undefined;
  for (const { 1: mark, 2: marker, 0: line, index } of text.matchAll(
    /^(?: {0,3}(`{3,}|~{3,}).*|<!-- nightshift:(begin|end)\b.*-->[ \t]*)$/gm,
  )) {
    if (marker) markers.push({ isBegin: marker === 'begin', start: index, end: index + line.length });
    else if (!fence && mark) fence = { mark, markersBefore: markers.length };
    else if (fence && mark?.startsWith(fence.mark)) [markers.length, fence] = [fence.markersBefore, undefined];
  }
  const [begin, end] = markers;
  if (!begin) return undefined;
  if (markers.length !== 2 || !begin.isBegin || !end || end.isBegin) {
    throw new UserError(
      'its NightShift markers do not form one begin and end pair. Remove the stray marker lines and try again.',
    );
  }
  return { start: begin.start, end: end.end };
}

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function wrap(body: string, lineEnd: string): string {
  return [BEGIN, ...body.split('\n'), END].join(lineEnd);
}

/** Puts `body` in the marked section, adding one at the end if there is none. Every other character stays. */
export function withSection(text: string, body: string): string {
  const lineEnd = lineEndOf(text);
  const span = findSection(text);
  if (span) return text.slice(0, span.start) + wrap(body, lineEnd) + text.slice(span.end);
  // The section ends as the file did, which lets `withoutSection` give the file back exactly.
  if (text === '') return wrap(body, lineEnd) + lineEnd;
  return text.endsWith('\n') ? text + lineEnd + wrap(body, lineEnd) + lineEnd : text + lineEnd + lineEnd + wrap(body, lineEnd);
}

export function withoutSection(text: string): string {
  const span = findSection(text);
  if (!span) return text;
  const [before, after] = [text.slice(0, span.start), text.slice(span.end)];
  if (after === '') return before.replace(/\r?\n\r?\n$/, '');
  return before.replace(/(?<=\n)\r?\n$/, '') + after.replace(/^\r?\n/, '');
}
