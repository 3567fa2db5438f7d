import { describeCall, type Call } from '../../core/trajectory/call';
import type { SessionRecorder } from '../../core/trajectory/session-recorder';
import type { CallResult } from '../../core/trajectory/step-recorder';
import { toolOf } from '../../core/trajectory/tool-names';
import { embeddedJson, numberAfter } from '../content';
import type { ChatRequest, ShownCall } from './records';

const [DENIED, SKIPPED] = [0, 5];
const FAILED = /^\s*(?:ERROR while calling tool|String replacement failed|Applying patch failed)/;

/**
 * A request holds its calls twice. The model's view has the arguments and results but is written only when the turn ends;
 * the chat view has exit codes, approvals and subagents. Each call is counted once, with the facts of both.
 */
export function addToolCalls(session: SessionRecorder, { response, result }: ChatRequest): void {
  const shown = (Array.isArray(response) ? response : []).filter((part) => part?.kind === 'toolInvocationSerialized');
  const unpaired = shown.filter((part) => !part.subAgentInvocationId);
  const modelCalls = result?.metadata?.toolCallRounds?.flatMap((round) => round.toolCalls ?? []) ?? [];

  for (const { id, name, arguments: args } of modelCalls) {
    const byId = unpaired.findIndex((part) => part.toolCallId === id.replace(/__vscode-\d+$/, ''));
    // In older files the ids of the two views have nothing in common.
    const at = byId >= 0 ? byId : unpaired.findIndex((part) => toolOf(part.toolId ?? '') === toolOf(name));
    const [twin] = at >= 0 ? unpaired.splice(at, 1) : [];
    const content = result?.metadata?.toolCallResults?.[id]?.content;
    const key = session.main.call(session.main.has(id) ? undefined : id, describeCall(name, embeddedJson(args)));
    session.main.result(key, resultOf(twin, content?.map(({ value }) => leavesOf(value)).join('\n')));
  }
  for (const part of shown.filter(({ subAgentInvocationId }) => subAgentInvocationId || modelCalls.length === 0)) {
    const steps = part.subAgentInvocationId ? session.subagent(part.subAgentInvocationId) : session.main;
    steps.result(steps.call(part.toolCallId, callFromView(part)), resultOf(part, undefined));
  }
}

function callFromView({ toolId = '', toolSpecificData: data, invocationMessage: message }: ShownCall): Call {
  const { value, uris = {} } = typeof message === 'object' ? message : { value: message };
  return describeCall(toolId, {
    command: data?.commandLine?.original ?? data?.command,
    path: Object.values(uris)[0]?.path,
    description: value,
  });
}

function resultOf(view: ShownCall | undefined, text: string | undefined): CallResult {
  const approval = typeof view?.isConfirmed === 'object' ? view.isConfirmed.type : view?.isConfirmed;
  if (approval === false || approval === DENIED || approval === SKIPPED) return { unsettled: 'rejected' };
  const terminal = view?.toolSpecificData;
  const output = text || terminal?.terminalCommandOutput?.text;
  const exitCode = terminal?.terminalCommandState?.exitCode ?? numberAfter(/Command exited with code (\d+)/, output ?? '');
  const sawNothing =
    output === undefined && exitCode === undefined && (!view || view.isComplete === false || terminal?.kind === 'terminal');
  if (sawNothing) return { unsettled: 'unseen' };
  return { output, exitCode, isError: view?.resultDetails?.isError === true || FAILED.test(output ?? '') };
}

/** A result is a string or a tree of prompt nodes with `text` leaves. */
function leavesOf(node: unknown): string {
  if (typeof node !== 'object' || node === null) return typeof node === 'string' ? node : '';
  const {
    text,
    lineBreakBefore,
    node: root,
    children,
  } = node as { text?: string; lineBreakBefore?: boolean; node?: unknown; children?: unknown[] };
  return typeof text === 'string' ? `${lineBreakBefore ? '\n' : ''}${text}` : (children ?? [root]).map(leavesOf).join('');
}
