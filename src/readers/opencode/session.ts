import { describeCall } from '../../core/trajectory/call';
import type { SessionRecorder } from '../../core/trajectory/session-recorder';
import { textOf } from '../content';
import type { Reading } from '../reading';

export interface SessionInfo {
  id: string;
  parentID?: string;
  directory?: string;
  time?: { created?: number };
}

export interface Part {
  type?: string;
  id?: string;
  text?: string;
  synthetic?: boolean;
  tool?: string;
  name?: string;
  callID?: string;
  state?: {
    status?: string;
    input?: unknown;
    output?: unknown;
    content?: unknown;
    error?: string | { message?: string };
    metadata?: { exit?: number | null; loaded?: string[] };
  };
}

/** Version 2 has `type` for `role`, and keeps the text and parts in the message itself. */
export interface Info {
  role?: string;
  type?: string;
  text?: string;
  content?: Part[];
  modelID?: string;
  model?: { modelID?: string; id?: string };
  cost?: number;
  time?: { created?: number; completed?: number };
  error?: { name?: string };
  tokens?: { input?: number; output?: number; reasoning?: number; cache?: { read?: number; write?: number } };
}

export interface Message {
  info: Info;
  parts: Part[];
}

export function addSession(reading: Reading, info: SessionInfo, messages: () => Message[]): void {
  if (reading.isForeign(info.directory)) return;
  const session = reading.begin(info.id);
  session.parentId = info.parentID;
  session.enter(info.directory);
  session.at(info.time?.created);
  for (const [index, message] of messages().entries()) reading.guard(() => addMessage(session, message, index));
}

function addMessage(session: SessionRecorder, { info, parts: listed }: Message, index: number): void {
  const parts = [...listed, ...(info.content ?? [])];
  session.at(info.time?.created);
  if ((info.role ?? info.type) === 'user') {
    session.message('prompt', info.text ?? textOf(parts.filter(({ type, synthetic }) => type === 'text' && !synthetic)));
    return;
  }
  session.model = info.modelID ?? info.model?.modelID ?? info.model?.id ?? session.model;
  for (const part of parts) if (part.type === 'tool') addCall(session, part);
  const { input = 0, output = 0, reasoning = 0, cache } = info.tokens ?? {};
  session.spend(`${index}`, { input: input + (cache?.write ?? 0), output: output + reasoning, cached: cache?.read });
  if (info.cost) session.costUsd = (session.costUsd ?? 0) + info.cost;
  session.at(info.time?.completed);
  if (info.error?.name === 'MessageAbortedError') session.message('interrupt');
}

function addCall(session: SessionRecorder, { id, callID = id, name = '', tool = name, state = {} }: Part): void {
  // Some providers number their calls afresh in each response.
  const key = session.main.call(callID && session.main.has(callID) ? undefined : callID, describeCall(tool, state.input));
  const error = typeof state.error === 'object' ? state.error.message : state.error;
  if (state.metadata?.loaded?.length) session.loaded(...state.metadata.loaded);
  if (error?.startsWith('The user rejected permission')) session.main.result(key, { unsettled: 'rejected' });
  else if (error?.startsWith('Tool execution aborted')) session.main.result(key, { unsettled: 'cancelled' });
  else if (state.status === 'completed' || state.status === 'error') {
    const output = error ?? textOf(state.output ?? state.content);
    session.main.result(key, {
      output,
      isError: state.status === 'error' || tool === 'invalid',
      exitCode: state.metadata?.exit ?? undefined,
    });
  }
}
