import { describeCall } from '../../core/trajectory/call';
import type { SessionRecorder } from '../../core/trajectory/session-recorder';
import type { StepRecorder } from '../../core/trajectory/step-recorder';
import { between, blocksOf, numberAfter, textOf, type Block } from '../content';
import type { LogFile } from '../log-file';
import type { Reading } from '../reading';
import { BOOKKEEPING, type ClaudeRecord } from './records';
import { launchFolderOf } from './slug';

const INJECTED =
  /^<(?:task-notification|local-command-\w+|bash-\w+|system-reminder|command-name|teammate-message)\b|^Caveat: The messages below/;
const EDITOR_CONTEXT = /<(ide_opened_file|ide_selection|system-reminder)>[\s\S]*?<\/\1>/g;
const REFUSED =
  /^The user doesn't want to (?:proceed|take this action)|^(?:Claude requested|Permission to use|Permission for this)|^\[Request interrupted/;
const COLLATERAL = /^(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled: parallel tool call)/;
const PLAN = /^Implement the following plan:?\s*/;
/** Turning one of these down is feedback on a plan or a question, not a correction. */
const CONVERSATIONAL = /^(?:ExitPlanMode|AskUserQuestion)$/;

/** Follows one Claude Code transcript, record by record. */
export class ClaudeTranscript {
  private readonly session: SessionRecorder;
  private readonly isSubagentFile: boolean;
  private lastRefused?: string;

  constructor(
    private readonly log: LogFile,
    private readonly reading: Reading,
  ) {
    this.isSubagentFile = log.stem.startsWith('agent-') && /"isSidechain": ?true/.test(log.head);
    this.session = reading.begin(this.isSubagentFile ? log.stem.slice('agent-'.length) : log.stem);
  }

  get hasBegun(): boolean {
    return this.session.source.origin !== undefined;
  }

  add(record: ClaudeRecord): boolean {
    const { session } = this;
    if (session.folder === undefined && record.cwd) {
      session.enter(launchFolderOf(record.cwd, this.log.portablePath));
      if (this.reading.isForeign(session.folder)) return false;
    }
    const inlineSubagent = record.isSidechain && !this.isSubagentFile;
    if (record.type === 'user' || record.type === 'assistant') {
      this.identify(record);
      session.enter(record.cwd);
      if (record.type === 'assistant') this.addResponse(record, inlineSubagent);
      else if (!inlineSubagent) this.addPrompt(record);
      this.addSteps(record, inlineSubagent ? session.subagent(record.agentId ?? 'inline') : session.main);
    } else if (record.type === 'progress') {
      const { type, agentId, message } = record.data ?? {};
      if (type === 'agent_progress' && message) this.addSteps(message, session.subagent(agentId ?? 'inline'));
    } else if (record.type === 'attachment') this.addAttachment(record);
    else if (record.type === 'cost-state') session.costUsd = record.totalCostUSD;
    else if (!BOOKKEEPING.has(record.type ?? '')) this.reading.unknown(record.type);
    return true;
  }

  /** Settles a successful call without its output, if nothing needs that output now. */
  settleUnread(id: string, output: () => string): boolean {
    const steps = this.session.awaiting(id);
    const tool = steps?.pending(id)?.tool;
    if (!tool || tool === 'Bash' || tool === 'Grep' || tool === 'Glob') return false;
    steps.result(id, { output });
    return true;
  }

  private identify(record: ClaudeRecord): void {
    const { session } = this;
    if (this.isSubagentFile) session.parentId ??= record.sessionId;
    else session.sessionId = record.sessionId ?? session.sessionId;
    session.source.origin ??= record.uuid;
    const parent = record.forkedFrom?.sessionId ?? record.requestSessionId;
    if (parent && parent !== record.sessionId) session.source.forkOf = parent;
  }

  private addResponse({ message, uuid, timestamp }: ClaudeRecord, isSubagent: boolean | undefined): void {
    this.session.at(timestamp);
    if (!message || message.model === '<synthetic>') return;
    if (!isSubagent) this.session.model = message.model ?? this.session.model;
    const { input_tokens = 0, cache_creation_input_tokens = 0, output_tokens, cache_read_input_tokens } = message.usage ?? {};
    this.session.spend(message.id ?? uuid ?? '', {
      input: input_tokens + cache_creation_input_tokens,
      output: output_tokens,
      cached: cache_read_input_tokens,
    });
  }

  private addPrompt(record: ClaudeRecord): void {
    const blocks = blocksOf(record.message?.content);
    if (blocks.some(({ type }) => type === 'tool_result')) return;
    this.session.at(record.timestamp);
    if (
      record.isMeta ||
      record.isCompactSummary ||
      record.promptSource === 'system' ||
      (record.origin?.kind ?? 'human') !== 'human'
    )
      return;
    const text = textOf(blocks).replace(EDITOR_CONTEXT, '').trim();
    if (text.startsWith('[Request interrupted by user')) {
      if (!CONVERSATIONAL.test(this.lastRefused ?? '')) this.session.message('interrupt', '', record.uuid);
    } else if (text.startsWith('<command-message>')) {
      // A skill or custom command; built-in ones start with <command-name>.
      this.session.message(
        'prompt',
        `${between('command-name', text) ?? ''} ${between('command-args', text) ?? ''}`,
        record.uuid,
      );
    } else if (record.planContent || PLAN.test(text)) this.session.message('plan', text.replace(PLAN, ''), record.uuid);
    else if (!INJECTED.test(text)) this.session.message('prompt', text, record.uuid);
    this.lastRefused = undefined;
  }

  private addSteps(record: ClaudeRecord, steps: StepRecorder): void {
    for (const block of blocksOf(record.message?.content)) {
      if (block.type === 'tool_use') steps.call(block.id, describeCall(block.name ?? '', block.input));
      else if (block.type === 'tool_result') this.addResult(block, record, steps);
    }
  }

  private addResult(
    { tool_use_id: id = '', content, is_error: isError }: Block,
    record: ClaudeRecord,
    steps: StepRecorder,
  ): void {
    const output = textOf(content);
    const call = steps.pending(id);
    if (isError && (record.toolDenialKind || REFUSED.test(output))) {
      steps.result(id, { unsettled: 'rejected' });
      this.lastRefused = call?.name;
      const feedback = output.split('the user said:')[1];
      if (feedback && !CONVERSATIONAL.test(call?.name ?? '')) this.session.message('feedback', feedback, record.uuid);
    } else if (isError && COLLATERAL.test(output)) steps.result(id, { unsettled: 'cancelled' });
    else if (call?.tool !== 'Bash') steps.result(id, { output, isError });
    else if (output.startsWith('Command running in background')) steps.result(id, { unsettled: 'unseen' });
    else
      steps.result(id, {
        output: output.replace(/^Exit code \d+\n?/, ''),
        isError,
        exitCode: isError ? numberAfter(/^Exit code (\d+)/, output) : 0,
      });
  }

  private addAttachment({ attachment, uuid }: ClaudeRecord): void {
    const { type, files = [], path, commandMode, prompt } = attachment ?? {};
    if (type === 'instructions') this.session.loaded(...files.map((file) => file.path));
    else if (type === 'nested_memory' && path) this.session.loaded(path);
    else if (type === 'queued_command' && commandMode === 'prompt') this.session.message('prompt', textOf(prompt), uuid);
  }
}
