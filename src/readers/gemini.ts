import { basename, dirname, join } from 'node:path';
import { hashOf } from '../core/hash';
import { describeCall } from '../core/trajectory/call';
import type { SessionRecorder } from '../core/trajectory/session-recorder';
import { childrenOf, numberAfter, sideJson, sideText, textOf } from './content';
import { ancestorIn } from './editor-storage';
import type { Reader } from './reader';

interface GeminiCall {
  id?: string;
  name?: string;
  args?: unknown;
  status?: string;
  result?: { functionResponse?: { response?: { output?: unknown; error?: unknown } } }[];
}

interface GeminiMessage {
  id: string;
  type?: string;
  timestamp?: string;
  content?: unknown;
  model?: string;
  tokens?: { input?: number; output?: number; cached?: number; thoughts?: number };
  toolCalls?: GeminiCall[];
}

interface GeminiRecord extends Partial<GeminiMessage> {
  sessionId?: string;
  messages?: GeminiMessage[];
  $set?: { messages?: GeminiMessage[] };
  $patch?: unknown;
  $rewindTo?: string;
}

const SHA256_LENGTH = 64;

/** A project's folder is named by a registry, by a marker file or, in older versions, by the hash of its path. */
function projectOf(folder: string, candidates: string[]): string | undefined {
  const name = basename(folder);
  const registry = sideJson<{ projects?: Record<string, string> }>(join(folder, '..', '..', 'projects.json'))?.projects ?? {};
  return (
    sideText(join(folder, '.project_root'))?.trim() ??
    Object.keys(registry).find((path) => registry[path] === name) ??
    candidates.find((path) => hashOf(path, SHA256_LENGTH) === name)
  );
}

export const geminiReader: Reader = {
  agent: 'gemini',
  label: 'Gemini CLI',
  pattern: /\/chats\/.+\.jsonl?$/,

  locate({ machine: { env, home }, checkouts, owns }) {
    const projects = join(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp');
    const ours = childrenOf(projects).filter((folder) => [projectOf(folder, checkouts)].some((path) => path && owns(path)));
    // Until the project has a folder, the place where one would appear is watched.
    return ours.length > 0
      ? ours.map((folder) => join(folder, 'chats'))
      : [join(projects, basename(checkouts[0] ?? '').toLowerCase(), 'chats')];
  },

  recognises: ({ head }) => /"projectHash"/.test(head.slice(0, 1000)),

  read(log, reading) {
    const session = reading.begin(log.stem);
    const chats = ancestorIn('chats', log.path);
    if (chats) session.enter(projectOf(dirname(dirname(chats)), reading.scope.checkouts));
    if (chats && chats !== log.path) session.parentId = basename(chats);
    // Rewound and compacted messages leave the model's context, but their calls did run, so they are kept.
    const messages = new Map<string, GeminiMessage>();
    const add = (record: GeminiRecord): void => {
      session.sessionId = record.sessionId ?? session.sessionId;
      if (record.id) messages.set(record.id, record as GeminiMessage);
      else if (record.$rewindTo) messages.set(`rewind-${messages.size}`, { id: '', type: 'rewind' });
      else if (!record.sessionId && !record.$set && !record.$patch) reading.unknown(record.type);
      for (const message of record.messages ?? record.$set?.messages ?? [])
        messages.set(message.id, { ...messages.get(message.id), ...message });
    };
    if (log.path.endsWith('.jsonl')) reading.eachRecord(add);
    else add(JSON.parse(log.text()) as GeminiRecord);
    for (const message of messages.values()) reading.guard(() => addMessage(session, message));
  },
};

function addMessage(
  session: SessionRecorder,
  { id, type, timestamp, content, model, tokens, toolCalls = [] }: GeminiMessage,
): void {
  const text = textOf(content);
  session.at(timestamp);
  session.model = model ?? session.model;
  if (type === 'rewind') session.message('undo');
  else if (type === 'info' && text.startsWith('Request cancelled')) session.message('interrupt');
  else if (type === 'user' && !text.startsWith('<session_context>'))
    session.message('prompt', text.replace(/<hook_context>[\s\S]*?<\/hook_context>/g, ''), id);
  else if (type === 'user' && text.includes('GEMINI.md')) session.loaded('GEMINI.md');
  const { input = 0, cached = 0, output = 0, thoughts = 0 } = tokens ?? {};
  session.spend(id, { input: input - cached, cached, output: output + thoughts });
  for (const call of toolCalls) addCall(session, call);
}

function addCall({ main }: SessionRecorder, { id, name = '', args, status, result }: GeminiCall): void {
  const key = main.call(id, describeCall(name, args));
  const response = result?.[0]?.functionResponse?.response;
  const text = textOf(response?.error ?? response?.output);
  if (status === 'cancelled') main.result(key, { unsettled: text.includes('User denied') ? 'rejected' : 'cancelled' });
  else if (status === 'success' || status === 'error') {
    const output = text.replace(/^(?:<untrusted_context>\n)?(?:Command: [\s\S]{0,4000}?\n)?Output: /, '');
    // Newer versions leave the line out when the code is 0.
    const exitCode =
      name === 'run_shell_command' && status === 'success'
        ? (numberAfter(/^Exit Code: (\d+)/m, text.slice(-400)) ?? 0)
        : undefined;
    main.result(key, { output, exitCode, isError: status === 'error' });
  }
}
