import { parse as parseToml } from 'smol-toml';
import { lineEndOf, withoutSection, withSection } from '../core/briefing/marked-section';
import { UserError } from '../core/errors';
import { hashOf } from '../core/hash';
import { isOurs } from './integrations';
import { withoutOurs, withPart, type JsonPart } from './json-edit';
import { toBytes } from './user-file';

/** Our part of a file: entries of a JSON file, or the text of a marked block or section. */
export type OurPart = JsonPart[] | string;

/** What is remembered of a write, to undo it exactly. It holds none of the file's content, which may include secrets. */
export interface Footprint {
  hash: string;
  /** The [start, end) ranges that we inserted. */
  inserted: [number, number][];
  created: boolean;
}

const BLOCK = /(?:\r?\n)?# nightshift:begin\r?\n[\s\S]*?# nightshift:end(?:\r?\n)?/;
const EMPTY_JSON = '{}\n';

/** The file with our part set to `part`, or taken out. Undefined stands for no file. */
export function rewrite(
  path: string,
  current: string | undefined,
  footprint: Footprint | undefined,
  part: OurPart | undefined,
): { next?: string; footprint?: Footprint } {
  const created = footprint?.created ?? current === undefined;
  const isAsWritten = current !== undefined && footprint?.hash === hashOf(current);
  const base =
    current === undefined
      ? ''
      : isAsWritten && !path.endsWith('.md')
        ? withoutRanges(current, footprint.inserted)
        : withoutPart(path, current);
  if (part === undefined)
    return {
      next: current === undefined || (created && /^(?:\s*\{\s*(?:"version": 1\s*)?\})?\s*$/.test(base)) ? undefined : base,
    };
  // A section is replaced where it stands, since the user may have moved it.
  const next = path.endsWith('.md') ? withSection(current ?? '', toBytes(part as string)) : withOurPart(path, base, part);
  return { next, footprint: { hash: hashOf(next), inserted: path.endsWith('.md') ? [] : insertions(base, next), created } };
}

function withOurPart(path: string, base: string, part: OurPart): string {
  if (typeof part !== 'string') return part.reduce(withPart, base.trim() ? base : base + EMPTY_JSON);
  const lineEnd = lineEndOf(base);
  const next =
    base +
    ['', '# nightshift:begin', ...toBytes(part).split('\n'), '# nightshift:end', '']
      .join(lineEnd)
      .slice(base ? 0 : lineEnd.length);
  if (path.endsWith('.toml')) {
    assertToml(base, 'it is not valid TOML. Repair it and try again.');
    assertToml(next, 'it already defines this MCP server, or defines mcp_servers inline.');
  }
  return next;
}

function assertToml(text: string, problem: string): void {
  try {
    parseToml(Buffer.from(text, 'latin1').toString().trimStart());
  } catch {
    throw new UserError(problem);
  }
}

/** For a file that has been edited since we wrote it. */
function withoutPart(path: string, text: string): string {
  if (path.endsWith('.md')) return withoutSection(text);
  if (path.endsWith('.json')) return text.trim() ? withoutOurs(text, isOurs) : text;
  return text.replace(BLOCK, (block, at: number) =>
    at > 0 && at + block.length < text.length && text[at - 1] !== '\n' ? lineEndOf(text) : '',
  );
}

/** `next` is `base` with text inserted, so reading the two side by side finds where. */
function insertions(base: string, next: string): [number, number][] {
  const ranges: [number, number][] = [];
  for (let at = 0, matched = 0; at < next.length; at++) {
    const last = ranges.at(-1);
    if (next[at] === base[matched]) matched++;
    else if (last?.[1] === at) last[1]++;
    else ranges.push([at, at + 1]);
  }
  return ranges;
}

function withoutRanges(text: string, ranges: [number, number][]): string {
  return ranges.reduceRight((rest, [start, end]) => rest.slice(0, start) + rest.slice(end), text);
}
