import type { Advice, Moment } from '../core/briefing/moment';
import { describeCall } from '../core/trajectory/call';

type Fields = Record<string, unknown>;

export interface HookInput {
  dialect: 'claude' | 'gemini' | 'copilot' | 'cursor';
  event: string;
  sessionId: string;
  cwd?: string;
  moment: Moment | 'end';
}

const MOMENTS: [RegExp, Moment['kind'] | 'end'][] = [
  [/^(?:session|subagent)start$/i, 'start'],
  [/^(?:userpromptsubmit(?:ted)?|beforeagent)$/i, 'prompt'],
  [/^(?:pretooluse|beforetool)$/i, 'before'],
  [/^(?:posttooluse(?:failure)?|aftertool)$/i, 'after'],
  [/^sessionend$/i, 'end'],
];

/** One shape for every agent's hook input. Undefined when the call is none of ours to answer. */
export function parseHookInput(
  agent: string,
  namedEvent: string | undefined,
  input: unknown,
  env: Record<string, string | undefined>,
): HookInput | undefined {
  const fields = input as Fields;
  const text = (...keys: string[]): string | undefined =>
    keys.map((key) => fields[key]).find((value): value is string => typeof value === 'string' && value !== '');
  // Copilot CLI and Cursor also run Claude Code's hooks. They have their own, and must not be told twice.
  if (agent === 'claude' && ((env.COPILOT_CLI && !fields.transcript_path) || fields.cursor_version)) return undefined;
  const stated = text('hook_event_name', 'hookEventName');
  const event = stated ?? namedEvent ?? guessEvent(fields);
  const kind = MOMENTS.find(([pattern]) => pattern.test(event))?.[1];
  if (!kind) return undefined;

  // Copilot Chat runs Copilot's hook files but speaks Claude Code's dialect.
  const dialect = agent === 'gemini' || agent === 'cursor' ? agent : agent === 'copilot' && !stated ? 'copilot' : 'claude';
  const args = fields.tool_input ?? fields.toolArgs ?? fields;
  const call = describeCall(
    text('tool_name', 'toolName') ?? '',
    typeof args === 'string' && args.startsWith('{') ? JSON.parse(args) : args,
  );
  const result = fields.tool_response ?? fields.toolResult ?? fields.tool_output ?? fields.output;
  const error = text('error', 'error_message');
  const output = error ?? outputOf(result);
  const failed =
    error !== undefined || Boolean((result as Fields | undefined)?.error) || /[Ee]xit [Cc]ode:? [1-9]/.test(output.slice(-200));
  const moments: Record<typeof kind, HookInput['moment']> = {
    start: { kind: 'start', resumed: fields.source === 'resume' || fields.source === 'fork' },
    prompt: { kind: 'prompt', prompt: text('prompt') ?? '' },
    before: { kind: 'before', call, canWarn: agent !== 'gemini' },
    after: { kind: 'after', call, output, failed },
    end: 'end',
  };
  const [workspace] = Array.isArray(fields.workspace_roots) ? (fields.workspace_roots as string[]) : [];
  return {
    dialect,
    event,
    sessionId: text('session_id', 'sessionId', 'conversation_id') ?? `process-${process.ppid}`,
    cwd: text('cwd') ?? workspace,
    moment: moments[kind],
  };
}

function guessEvent(fields: Fields): string {
  if (fields.toolName) return fields.toolResult || fields.error ? 'postToolUse' : 'preToolUse';
  return fields.source ? 'sessionStart' : fields.prompt ? 'userPromptSubmitted' : fields.reason ? 'sessionEnd' : '';
}

function outputOf(result: unknown): string {
  if (typeof result !== 'object' || result === null) return typeof result === 'string' ? result : '';
  return ['stdout', 'stderr', 'llmContent', 'textResultForLlm']
    .map((key) => (result as Fields)[key])
    .filter((part) => typeof part === 'string')
    .join('\n');
}

export function replyFor({ dialect, event }: HookInput, { context, deny }: Advice): string {
  if (!context && !deny) return '';
  const own = deny ? { permissionDecision: 'deny', permissionDecisionReason: deny } : { additionalContext: context };
  if (dialect === 'copilot') return JSON.stringify(own);
  if (dialect === 'cursor')
    return JSON.stringify(deny ? { permission: 'deny', agent_message: deny } : { additional_context: context });
  return JSON.stringify(
    dialect === 'gemini' && deny ? { decision: 'deny', reason: deny } : { hookSpecificOutput: { hookEventName: event, ...own } },
  );
}
