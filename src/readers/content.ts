import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A block of an Anthropic-style message, which Claude Code, Cline and Cursor all use. */
export interface Block {
  type?: string;
  text?: string;
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: string | Block[];
  is_error?: boolean;
}

export function blocksOf(content: string | Block[] | undefined): Block[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
}

/** The text of a string, or of a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  if (!Array.isArray(content)) return '';
  return content
    .flatMap((part: { text?: unknown } | string | null) =>
      typeof part === 'string' ? part : typeof part?.text === 'string' ? part.text : [],
    )
    .join('\n');
}

/** Several formats keep JSON inside strings. Text that is not JSON comes back as it is. */
export function embeddedJson(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export function numberAfter(pattern: RegExp, text: string): number | undefined {
  const digits = pattern.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function between(tag: string, text: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end).trim();
}

/** A small file beside a log. It only adds detail, so a missing or damaged one counts as absent. */
export function sideText(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

export function sideJson<Shape>(path: string): Shape | undefined {
  const value = embeddedJson(sideText(path));
  return typeof value === 'object' && value !== null ? (value as Shape) : undefined;
}

export function childrenOf(folder: string): string[] {
  try {
    return readdirSync(folder)
      .sort()
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}
