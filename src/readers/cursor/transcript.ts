import { basename, dirname } from 'node:path';
import { describeCall } from '../../core/trajectory/call';
import type { SessionRecorder } from '../../core/trajectory/session-recorder';
import { between, blocksOf, textOf, type Block } from '../content';
import { ancestorIn } from '../editor-storage';
import type { LogFile } from '../log-file';
import type { Reading } from '../reading';

interface TranscriptRecord {
  role?: string;
  type?: string;
  status?: string;
  message?: { content?: string | Block[] };
}

export function slugOf(folder: string): string {
  return folder.replace(/[^A-Za-z0-9]+/g, '-').replace(/^-|-$/g, '');
}

/** Transcripts seldom hold results or ids, and a call without its result neither passes nor fails. */
export function readTranscript(log: LogFile, reading: Reading): void {
  const session = reading.begin(log.stem);
  session.source.thin = true;
  const project = basename(ancestorIn('projects', log.path) ?? '').toLowerCase();
  session.enter(reading.scope.checkouts.find((folder) => slugOf(folder).toLowerCase() === project));
  if (basename(dirname(log.path)) === 'subagents') session.parentId = basename(dirname(dirname(log.path)));
  if (!log.path.endsWith('.jsonl')) return readPlainText(session, log.text());

  reading.eachRecord<TranscriptRecord>(({ role, type, status, message }) => {
    if (role === 'user' || role === 'assistant') {
      if (role === 'user') addPrompt(session, textOf(message?.content));
      for (const block of blocksOf(message?.content)) addBlock(session, block);
    } else if (type !== 'turn_ended') reading.unknown(type);
    else if (status === 'aborted') session.message('interrupt');
  });
}

function addBlock({ main }: SessionRecorder, { type, id, name = '', input, tool_use_id = '', content, is_error }: Block): void {
  if (type === 'tool_use') main.call(id, describeCall(name, input));
  else if (type === 'tool_result') main.result(tool_use_id, { output: textOf(content), isError: is_error });
}

function addPrompt(session: SessionRecorder, text: string): void {
  session.message('prompt', between('user_query', text) ?? text);
}

function readPlainText(session: SessionRecorder, text: string): void {
  for (const section of text
    .replaceAll('\r\n', '\n')
    .split(/^(?=user:$|assistant:$|\[Tool call\]|\[Tool result\]|\[Thinking\])/m)) {
    const name = /^\[Tool call\] (\S+)/.exec(section)?.[1];
    if (section.startsWith('user:')) addPrompt(session, section.slice('user:'.length));
    else if (name)
      session.main.call(
        undefined,
        describeCall(name, Object.fromEntries([...section.matchAll(/^ +(\w+): (.*)$/gm)].map(([, key, value]) => [key, value]))),
      );
  }
}
