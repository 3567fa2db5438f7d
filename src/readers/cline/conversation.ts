import { describeCall } from '../../core/trajectory/call';
import type { SessionRecorder } from '../../core/trajectory/session-recorder';
import type { CallResult } from '../../core/trajectory/step-recorder';
import { between, blocksOf, embeddedJson, numberAfter, textOf, type Block } from '../content';
import type { Reading } from '../reading';

export interface ApiMessage {
  role?: string;
  ts?: number;
  content?: string | Block[];
  modelInfo?: { id?: string; modelId?: string };
  metrics?: { inputTokens?: number; outputTokens?: number; cacheReadTokens?: number; cost?: number };
}

const XML_CALL =
  /<(read_file|write_to_file|replace_in_file|apply_diff|insert_content|search_and_replace|execute_command|search_files|codebase_search|list_files|list_code_definition_names|browser_action|web_fetch|use_mcp_tool|access_mcp_resource|new_task|update_todo_list)>/g;
const XML_ARGUMENTS = ['path', 'command', 'regex', 'query', 'url', 'cwd', 'message', 'diff'];
/** These are the model talking to the user, not tool calls. */
const SPEECH = /^(?:attempt_completion|ask_followup_question|plan_mode_respond|act_mode_respond)$/;
const RESULT_HEADING = /^\[(\w{1,40})\b[\s\S]{0,4000}?\] Result:\s*/;
const DENIED = /^The user denied this operation|^Access to .{1,300} is blocked by the \.\w+ignore/;
// Roo reports a failed diff as plain text, with no error status.
const FAILED = /^(?:The tool execution failed|Unable to apply diff|<error_details>|File does not exist at path)/;
const USER_TAGS = ['task', 'feedback', 'user_message', 'answer'];

/** Follows the messages that Cline or Roo sent to the model. */
export class ClineConversation {
  /** Results often carry no id, so they settle the waiting calls in order. */
  private waiting: string[] = [];

  constructor(
    private readonly session: SessionRecorder,
    private readonly tagsUserText: boolean,
  ) {}

  addAll(messages: ApiMessage[], reading: Reading): void {
    for (const [index, message] of messages.entries()) reading.guard(() => this.add(message, index));
  }

  private add({ role, ts, content, modelInfo, metrics }: ApiMessage, index: number): void {
    const { session } = this;
    session.at(ts);
    session.model = modelInfo?.modelId ?? modelInfo?.id ?? session.model;
    if (role === 'assistant') this.waiting = blocksOf(content).flatMap((block) => this.addCalls(block));
    else this.addReply(blocksOf(content));
    // The extensions' usage is read from the panel's log instead.
    if (!metrics || this.tagsUserText) return;
    session.spend(`${index}`, { input: metrics.inputTokens, output: metrics.outputTokens, cached: metrics.cacheReadTokens });
    if (metrics.cost) session.costUsd = (session.costUsd ?? 0) + metrics.cost;
  }

  private addCalls({ type, id, name = '', input, text = '' }: Block): string[] {
    const { main } = this.session;
    if (type === 'tool_use') return SPEECH.test(name) ? [] : [main.call(id, describeCall(name, input))];
    return [...text.matchAll(XML_CALL)].flatMap(({ 1: tool = '', index }) => {
      const body = between(tool, text.slice(index));
      return body === undefined
        ? []
        : main.call(undefined, describeCall(tool, Object.fromEntries(XML_ARGUMENTS.map((key) => [key, between(key, body)]))));
    });
  }

  private addReply(blocks: Block[]): void {
    for (const [index, block] of blocks.entries()) {
      const text = textOf(block.type === 'tool_result' ? block.content : block.text);
      const heading = RESULT_HEADING.exec(text);
      // Older versions put the result in the block after its heading.
      const body = heading ? text.slice(heading[0].length) || textOf(blocks[index + 1]?.text) : text;
      const isSpeech = SPEECH.test(heading?.[1] ?? '');
      const isResult =
        block.type === 'tool_result' ? this.waiting.includes(block.tool_use_id ?? '') : heading !== null && !isSpeech;
      if (isResult) {
        const id = block.tool_use_id ?? this.waiting[0] ?? '';
        this.waiting = this.waiting.filter((other) => other !== id);
        this.session.main.result(id, resultOf(body, block.is_error));
      }
      // A file that was read may hold the same tags, so a result counts only when it quotes the user.
      if (isResult && !/^(?:The user |\{"status":"(?:denied|approved))/.test(body)) continue;
      const { feedback } = embeddedJson(body) as { feedback?: string };
      const tagged = USER_TAGS.map((tag) => between(tag, text)).find(Boolean) ?? textOf(feedback);
      if (tagged) this.session.message(isResult ? 'feedback' : 'prompt', tagged);
      else if (!this.tagsUserText && block.type === 'text')
        this.session.message('prompt', text.replace(/<\/?user_input[^>]*>/g, ''));
    }
  }
}

function resultOf(output: string, isError = false): CallResult {
  const { status, error } = embeddedJson(output) as { status?: string; error?: string };
  if (status === 'denied' || DENIED.test(output)) return { unsettled: 'rejected' };
  if (/was not executed|^Skipping tool/.test(output.slice(0, 200))) return { unsettled: 'cancelled' };
  return {
    output: textOf(error) || output.replace(/^Command executed[\s\S]{0,400}?Output:\n/, ''),
    exitCode: numberAfter(/[Ee]xit code:? (\d+)/, output.slice(0, 500)),
    isError: isError || status === 'error' || FAILED.test(output),
  };
}
