import type { SessionRecorder } from '../../core/trajectory/session-recorder';
import { between, textOf } from '../content';
import type { LogFile } from '../log-file';
import type { Reading } from '../reading';
import { CodexCalls, type CallItem, type Completion } from './calls';

interface Tokens {
  input_tokens?: number;
  cached_input_tokens?: number;
  output_tokens?: number;
  total_tokens?: number;
}

interface Payload extends CallItem, Completion {
  role?: string;
  content?: unknown;
  message?: string;
  model?: string;
  turn_id?: string;
  reason?: string;
  source?: string | { subagent?: { thread_spawn?: { parent_thread_id?: string } } };
  forked_from_id?: string;
  parent_thread_id?: string;
  subagent_history_start_ordinal?: number;
  item?: Completion & { content?: unknown };
  info?: { total_token_usage?: Tokens; last_token_usage?: Tokens } | null;
  usage?: Tokens;
  response_id?: string;
  state?: { agents_md?: { text?: string } };
}

/** The first generation has no envelope: its lines are bare payloads. */
export interface CodexRecord extends Payload {
  timestamp?: string;
  ordinal?: number;
  record_type?: string;
  payload?: Payload;
}

const INSTRUCTIONS = /^(?:# AGENTS\.md instructions|<user_instructions>)/;
const IDE_PREAMBLE = /^# Context from my IDE setup:[\s\S]*?## My request for Codex:\s*/;
const SILENT_ITEMS = /^(?:reasoning|ghost_snapshot|additional_tools|compaction|tool_search_output|agent_message)$/;
const COMPLETED_CALLS = /^(?:CommandExecution|FileChange|McpToolCall)$/;

/** Follows one Codex rollout file, record by record. */
export class CodexRollout {
  private readonly session: SessionRecorder;
  private readonly calls: CodexCalls;
  private hasMeta = false;
  private ownFrom = 0;
  private turn?: string;
  private prompts = 0;
  private hasUsageRecords = false;

  constructor(
    log: LogFile,
    private readonly reading: Reading,
  ) {
    this.session = reading.begin(log.stem, { readsThroughShell: true });
    this.calls = new CodexCalls(this.session.main);
  }

  add(record: CodexRecord): boolean {
    const { type, payload } = record;
    if (type === 'session_meta' && payload) this.addMeta(payload);
    else if ((record.ordinal ?? Infinity) < this.ownFrom) return true;
    this.session.at(record.timestamp);
    if (!payload) this.addBare(record);
    else if (type === 'response_item') this.addItem(payload, false);
    else if (type === 'event_msg') this.addEvent(payload);
    else if (type === 'turn_context') {
      this.session.enter(payload.cwd);
      this.session.model = payload.model ?? this.session.model;
    } else if (type === 'token_usage_record') {
      this.hasUsageRecords = true;
      this.spend(payload.response_id ?? `${record.ordinal}`, payload.usage);
    } else if (type === 'world_state') {
      if (payload.state?.agents_md?.text) this.session.loaded('AGENTS.md');
    } else if (type !== 'session_meta' && type !== 'compacted') this.reading.unknown(type);
    return !this.reading.isForeign(this.session.folder);
  }

  finish(): void {
    this.calls.finishScript();
  }

  /** A fork starts with a copy of its parent's history, that session's meta record included. */
  private addMeta(meta: Payload): void {
    const { session } = this;
    session.source.origin = meta.id;
    if (this.hasMeta) return;
    this.hasMeta = true;
    session.sessionId = meta.id ?? session.sessionId;
    session.enter(meta.cwd);
    session.source.forkOf = meta.forked_from_id;
    session.source.origin = meta.forked_from_id ?? meta.id;
    session.parentId =
      meta.parent_thread_id ??
      (typeof meta.source === 'object' ? meta.source.subagent?.thread_spawn?.parent_thread_id : undefined);
    this.ownFrom = meta.subagent_history_start_ordinal ?? 0;
  }

  private addBare(record: CodexRecord): void {
    if (record.type) this.addItem(record, true);
    else if (record.id && !this.hasMeta) this.addMeta(record);
    else if (!record.record_type) this.reading.unknown(undefined);
  }

  /** In the envelope formats, user items repeat a prompt that an event also holds. */
  private addItem(item: Payload, holdsPrompts: boolean): void {
    const type = item.type ?? '';
    if (type.endsWith('_call')) this.calls.call(item);
    else if (type.endsWith('_call_output')) this.calls.output(item);
    else if (type === 'message') {
      const text = item.role === 'user' ? textOf(item.content) : '';
      if (INSTRUCTIONS.test(text)) this.session.loaded('AGENTS.md');
      else if (!holdsPrompts) return;
      else if (!text.startsWith('<')) this.addPrompt(text);
      else this.session.enter(between('cwd', text) ?? /Current working directory: (.+)/.exec(text)?.[1]);
    } else if (!SILENT_ITEMS.test(type)) this.reading.unknown(`response_item/${type}`);
  }

  private addEvent(event: Payload): void {
    this.turn = event.turn_id ?? this.turn;
    if (event.type === 'user_message') this.addPrompt(event.message ?? '');
    else if (event.type === 'exec_command_end' && event.source !== 'user_shell') this.calls.complete(event);
    else if (event.type === 'turn_aborted' && event.reason === 'interrupted') this.session.message('interrupt');
    else if (event.type === 'thread_rolled_back') this.session.message('undo');
    else if (event.type === 'token_count' && !this.hasUsageRecords) {
      // Some events repeat the previous total; keyed by that total, they count once.
      this.spend(`${event.info?.total_token_usage?.total_tokens}`, event.info?.last_token_usage);
    } else if (event.type === 'item_completed' && event.item) {
      if (event.item.type === 'UserMessage') this.addPrompt(textOf(event.item.content));
      else if (COMPLETED_CALLS.test(event.item.type ?? '')) this.calls.complete(event.item);
    }
  }

  private addPrompt(text: string): void {
    if (/^<(?:environment_context|user_instructions)>/.test(text)) return;
    // A fork's copy of a prompt has the same turn, position and length.
    this.session.message('prompt', text.replace(IDE_PREAMBLE, ''), `${this.turn ?? ''}/${this.prompts++}/${text.length}`);
  }

  private spend(id: string, { input_tokens = 0, cached_input_tokens = 0, output_tokens }: Tokens = {}): void {
    this.session.spend(id, { input: input_tokens - cached_input_tokens, cached: cached_input_tokens, output: output_tokens });
  }
}
