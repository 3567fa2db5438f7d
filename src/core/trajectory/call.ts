import { toolOf } from './tool-names';
import type { Tool } from './types';

/** A tool call in one shape, whichever agent made it. Nothing here is bounded or redacted yet. */
export interface Call {
  tool: Tool;
  name?: string;
  input: string;
  paths: string[];
  workdir?: string;
  /** The text that an edit expects to find. */
  anchor?: string;
}

type Arguments = Record<string, unknown>;

const PATH_KEYS = [
  'file_path',
  'filePath',
  'path',
  'target_file',
  'targetFile',
  'notebook_path',
  'absolute_path',
  'dir_path',
  'relativeWorkspacePath',
];
const COMMAND_KEYS = ['command', 'cmd', 'commands'];
const SUBJECT_KEYS = [
  'pattern',
  'query',
  'regex',
  'glob_pattern',
  'url',
  'search_term',
  'skill',
  'description',
  'subject',
  'prompt',
  'message',
];
/** The first block of a Cline or Roo diff. Roo puts line numbers above the text. */
const SEARCH_BLOCK = /^\s*[-<]{3,} SEARCH>?\n(?:(?::\w+:.*\n){1,2}-{7}\n)?([\s\S]*?)\n={3,}\n/;
const PATCHED_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)$/gm;

export function describeCall(name: string, raw: unknown): Call {
  const tool = toolOf(name);
  const args = (typeof raw === 'object' && raw !== null ? raw : {}) as Arguments;
  const text = typeof raw === 'string' ? raw : undefined;
  if (tool === 'Bash') {
    const command = text ?? commandOf(COMMAND_KEYS.map((key) => args[key]).find(Boolean), name === 'run_commands');
    if (/^apply_patch\b/.test(command)) return describePatch(command);
    return { tool, input: command, paths: [], workdir: firstText(args, ['workdir', 'cwd', 'dir_path', 'working_directory']) };
  }
  const patch = tool === 'Edit' ? (text ?? firstText(args, ['input', 'patch', 'patchText'])) : undefined;
  if (patch?.includes('*** Begin Patch')) return describePatch(patch);

  const paths = pathsOf(args);
  if (tool === 'Read' || tool === 'Edit' || tool === 'Write') {
    const anchor =
      firstText(args, ['old_string', 'oldString', 'old_str', 'old_text']) ??
      SEARCH_BLOCK.exec(firstText(args, ['diff']) ?? '')?.[1];
    return { tool, input: paths[0] ?? text ?? '', paths: text && !paths.length ? [text] : paths, anchor };
  }
  const input = text ?? firstText(args, SUBJECT_KEYS) ?? paths[0] ?? '';
  if (tool === 'Task')
    return { tool, input, paths: [], name: firstText(args, ['subagent_type', 'agent_type', 'agentName', 'agent_name']) };
  return tool === 'MCP' || tool === 'Other' ? { tool, name, input, paths: [] } : { tool, input, paths };
}

function firstText(args: Arguments, keys: string[]): string | undefined {
  for (const key of keys) {
    const value = args[key];
    if (typeof value === 'string' && value) return value;
  }
  return undefined;
}

function pathsOf(args: Arguments): string[] {
  const single = firstText(args, PATH_KEYS);
  if (single) return [single];
  const several = args.paths ?? args.files ?? args.replacements;
  if (!Array.isArray(several)) return [];
  return several.flatMap((item: unknown) =>
    typeof item === 'string' ? item : (firstText((item ?? {}) as Arguments, PATH_KEYS) ?? []),
  );
}

/** Commands arrive as a line, as `[shell, "-lc", line]`, as an argument list, or as a list of lines. */
function commandOf(value: unknown, isListOfLines: boolean): string {
  if (!Array.isArray(value)) return typeof value === 'string' ? value : '';
  const words = value.map(String);
  if (isListOfLines) return words.join('; ');
  const script = /(?:sh|powershell|cmd)(?:\.exe)?$/i.test(words[0] ?? '')
    ? words.findIndex((word) => /^(?:-l?c|-Command|\/c)$/i.test(word))
    : -1;
  return words.slice(script + 1).join(' ');
}

function describePatch(patch: string): Call {
  const files = [...patch.matchAll(PATCHED_FILE)];
  const paths = files.map((match) => (match[2] ?? '').trim());
  const firstHunk = /^@@.*\n((?:[-+ ].*\n)+)/m.exec(patch)?.[1] ?? '';
  const anchor = firstHunk.replace(/^\+.*\n/gm, '').replace(/^[- ]/gm, '');
  const onlyAdds = files.length > 0 && files.every((match) => match[1] === 'Add');
  return { tool: onlyAdds ? 'Write' : 'Edit', input: paths.join(' '), paths, anchor };
}
