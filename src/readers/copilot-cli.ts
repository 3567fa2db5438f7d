import { basename, dirname, join } from 'node:path';
import { describeCall } from '../core/trajectory/call';
import type { SessionRecorder } from '../core/trajectory/session-recorder';
import type { CallResult } from '../core/trajectory/step-recorder';
import { embeddedJson, numberAfter } from './content';
import type { Reader } from './reader';

interface EventData {
  sessionId?: string;
  vscodeVersion?: string;
  context?: { cwd?: string };
  content?: string;
  source?: string;
  isAutopilotContinuation?: boolean;
  model?: string;
  newModel?: string;
  selectedModel?: string;
  outputTokens?: number;
  reason?: string;
  toolCallId?: string;
  parentToolCallId?: string;
  toolName?: string;
  mcpServerName?: string;
  arguments?: unknown;
  success?: boolean;
  result?: { content?: string; kind?: string };
  error?: { message?: string; code?: string };
  shellExecution?: { exitCode?: number };
  modelMetrics?: Record<string, { usage?: { inputTokens?: number; outputTokens?: number; cacheReadTokens?: number } }>;
}

interface CopilotEvent {
  type?: string;
  id?: string;
  agentId?: string;
  timestamp?: string;
  data?: EventData;
}

const KNOWN_FAMILIES =
  /^(?:(?:session|user|assistant|tool|permission|system|hook|subagent|skill|model|command|external_tool|sandbox)\.|abort$)/;

export const copilotCliReader: Reader = {
  agent: 'copilot',
  label: 'Copilot CLI',
  pattern: /session-state\/(?:[^/]+\/events|[^/]+)\.jsonl$/,

  locate: ({ machine: { env, home } }) => [join(env.COPILOT_HOME || join(home, '.copilot'), 'session-state')],

  recognises: ({ head }) => /"type": ?"(?:session\.start|user\.message)"/.test(head),

  read(log, reading) {
    // The Copilot extension keeps copies of its chats in this format too.
    const isChatCopy = /"vscodeVersion"/.test(log.head.slice(0, 1000));
    const session = reading.begin(
      log.stem === 'events' ? basename(dirname(log.path)) : log.stem,
      isChatCopy ? { agent: 'copilot-chat' } : {},
    );
    if (isChatCopy) session.source.thin = true;
    let totals: EventData['modelMetrics'];
    const outputs: number[] = [];
    reading.eachRecord<CopilotEvent>((event) => {
      if (!KNOWN_FAMILIES.test(event.type ?? '')) reading.unknown(event.type);
      // Totals are cumulative over resumes, so the last ones stand.
      if (event.type === 'session.shutdown') totals = event.data?.modelMetrics;
      if (event.type === 'assistant.message') outputs.push(event.data?.outputTokens ?? 0);
      addEvent(session, event);
      return !reading.isForeign(session.folder);
    });
    for (const [model, { usage: { inputTokens = 0, outputTokens, cacheReadTokens = 0 } = {} }] of Object.entries(totals ?? {})) {
      session.spend(model, { input: Math.max(0, inputTokens - cacheReadTokens), output: outputTokens, cached: cacheReadTokens });
    }
    if (!totals) for (const [index, output] of outputs.entries()) session.spend(`${index}`, { output });
  },
};

function addEvent(session: SessionRecorder, { type, id, agentId, timestamp, data = {} }: CopilotEvent): void {
  const subagent = agentId ?? data.parentToolCallId;
  const steps = subagent ? session.subagent(subagent) : session.main;
  const callId = data.toolCallId ?? '';
  session.at(timestamp);
  session.enter(data.context?.cwd);
  if (!subagent) session.model = data.model ?? data.newModel ?? data.selectedModel ?? session.model;
  if (type === 'session.start') session.sessionId = data.sessionId ?? session.sessionId;
  else if (type === 'user.message' && !subagent && !data.source && !data.isAutopilotContinuation)
    session.message('prompt', data.content, id);
  else if (type === 'system.message' && data.content?.includes('<custom_instruction>')) session.loaded('custom instructions');
  else if (type === 'abort' && /^user.initiated$/.test(data.reason ?? '')) session.message('interrupt');
  else if (type === 'tool.execution_start') {
    steps.call(
      data.toolCallId,
      describeCall(data.mcpServerName ? `mcp_${data.toolName}` : (data.toolName ?? ''), embeddedJson(data.arguments)),
    );
  } else if (type === 'tool.execution_complete') steps.result(callId, resultOf(data));
  else if (type === 'permission.completed' && data.result?.kind?.startsWith('denied'))
    steps.result(callId, { unsettled: 'rejected' });
}

function resultOf({ success, result, error, shellExecution }: EventData): CallResult {
  if (error?.code === 'denied' || error?.code === 'rejected') return { unsettled: 'rejected' };
  const output = result?.content ?? error?.message ?? '';
  return {
    output,
    isError: success === false,
    exitCode: shellExecution?.exitCode ?? numberAfter(/with exit code (\d+)>\s*$/, output.slice(-100)),
  };
}
