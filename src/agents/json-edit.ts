import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { lineEndOf } from '../core/briefing/marked-section';
import { UserError } from '../core/errors';

/** One thing to put into a settings file: a property at `path`, or with `append`, an item of the array there. */
export interface JsonPart {
  path: string[];
  value: unknown;
  append?: boolean;
}

const BYTE_ORDER_MARK = '\xEF\xBB\xBF';
const COMMA_TOKEN = 5;

function parseSettings(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(BYTE_ORDER_MARK, '   '), errors, { allowTrailingComma: true });
  const [problem] = errors;
  if (problem)
    throw new UserError(
      `it is not valid JSON (${printParseErrorCode(problem.error)} on line ${text.slice(0, problem.offset).split('\n').length}). Repair it and try again.`,
    );
  if (root?.type !== 'object') throw new UserError('it does not hold a JSON object.');
  return root;
}

/**
 * Adds a part by inserting text, so that nothing of the user's is reformatted. A property that is already set is kept.
 * New items go last, because Codex trusts hooks by their position.
 */
export function withPart(text: string, { path, value, append }: JsonPart): string {
  const root = parseSettings(text);
  const depth = [...path.keys(), path.length].findLast((length) => findNodeAtLocation(root, path.slice(0, length))) ?? 0;
  const container = findNodeAtLocation(root, path.slice(0, depth)) ?? root;
  const [key, ...below] = path.slice(depth);
  if (
    key === undefined &&
    (!append || container.children?.some((item) => JSON.stringify(getNodeValue(item)) === JSON.stringify(value)))
  )
    return text;
  if (container.type !== (key === undefined ? 'array' : 'object'))
    throw new UserError(`its "${path.slice(0, depth).join('.')}" does not have the shape that the agent documents.`);

  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const nested =
    key === undefined ? value : below.reduceRight<unknown>((inner, name) => ({ [name]: inner }), append ? [value] : value);
  const json = JSON.stringify(nested, null, unit).replace(
    /[^\0-\x7f]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const lineEnd = lineEndOf(text);
  const member = `\n${key === undefined ? '' : `${JSON.stringify(key)}: `}${json}`.replaceAll(
    '\n',
    lineEnd + unit.repeat(depth + 1),
  );
  const last = container.children?.at(-1);
  const at = last ? last.offset + last.length : container.offset + 1;
  return (
    text.slice(0, at) +
    (last ? `,${member}` : member + (container.length === 2 ? lineEnd + unit.repeat(depth) : '')) +
    text.slice(at)
  );
}

/** Removes every value that `isOurs` picks, and the containers that this leaves empty. Comments stay. */
export function withoutOurs(text: string, isOurs: (value: unknown, path: string[]) => boolean): string {
  const found = findOurs(parseSettings(text), [], isOurs);
  if (!found) return text;
  let member = memberOf(found);
  for (let holder = member.parent; holder?.parent && holdsOnly(holder, member, text); holder = member.parent)
    member = memberOf(holder);
  return withoutOurs(cut(text, member), isOurs);
}

function memberOf(value: Node): Node {
  return value.parent?.type === 'property' ? value.parent : value;
}

/** A matcher means nothing without its hooks. */
function holdsOnly(holder: Node, member: Node, text: string): boolean {
  const hasComment = /\/[/*]/.test(
    text.slice(holder.offset, member.offset) + text.slice(member.offset + member.length, holder.offset + holder.length),
  );
  return (
    !hasComment &&
    (holder.children ?? []).every(
      (child) => child === member || (child.type === 'property' && child.children?.[0]?.value === 'matcher'),
    )
  );
}

function findOurs(node: Node, path: string[], isOurs: (value: unknown, path: string[]) => boolean): Node | undefined {
  if (path.length > 0 && isOurs(getNodeValue(node), path)) return node;
  for (const [index, child] of (node.children ?? []).entries()) {
    const [name, value] =
      child.type === 'property' ? [String(child.children?.[0]?.value), child.children?.[1]] : [String(index), child];
    const found = value && findOurs(value, [...path, name], isOurs);
    if (found) return found;
  }
  return undefined;
}

function cut(text: string, member: Node): string {
  const previous = member.parent?.children?.[member.parent.children.indexOf(member) - 1];
  const end = member.offset + member.length;
  const scanner = createScanner(text, true);
  scanner.setPosition(previous ? previous.offset + previous.length : end);
  const comma = (scanner.scan() as number) === COMMA_TOKEN ? scanner.getTokenOffset() : undefined;
  const before = text.slice(0, member.offset);
  // The line end after a // comment has to stay.
  const start = /\/\/[^\n"]*\s*$/.test(before.slice(-500)) ? before.length : before.trimEnd().length;
  const removed = [[start, end], ...(comma === undefined ? [] : [[comma, comma + 1]])].sort(([a = 0], [b = 0]) => b - a);
  return removed.reduce((rest, [from, to]) => rest.slice(0, from) + rest.slice(to), text);
}
