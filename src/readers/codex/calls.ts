import { describeCall, type Call } from '../../core/trajectory/call';
import type { CallResult, StepRecorder } from '../../core/trajectory/step-recorder';
import { embeddedJson, numberAfter, textOf } from '../content';

export interface CallItem {
  type?: string;
  id?: string;
  call_id?: string;
  name?: string;
  namespace?: string;
  arguments?: string;
  input?: string;
  action?: unknown;
  output?: unknown;
}

/** The structured result of a command or patch: `exec_command_end`, or an `item_completed` item. */
export interface Completion {
  type?: string;
  id?: string;
  call_id?: string;
  command?: unknown;
  cwd?: string;
  status?: string;
  exit_code?: number;
  aggregated_output?: string;
  stderr?: string;
  changes?: Record<string, { type?: string }>;
  server?: string;
  tool?: string;
}

const NESTED_CALL = /\btools\.(\w+)\(/g;
const STRING_LITERAL = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|`[^`]*`/;

/** Pairs Codex's calls with their results, in both the classic dialect and code mode. */
export class CodexCalls {
  /** Commands that outlived their call, by the id that later polls use. */
  private readonly running = new Map<string, string>();
  private readonly polls = new Map<string, string>();
  /** The code-mode script in progress, and how many of its nested calls were logged on their own. */
  private script?: { id: string; code: string; logged: number };

  constructor(private readonly steps: StepRecorder) {}

  call(item: CallItem): void {
    const id = item.call_id ?? item.id;
    if (item.name === 'exec' && id) {
      this.finishScript();
      this.script = { id, code: item.input ?? '', logged: 0 };
      return;
    }
    const args = embeddedJson(item.arguments ?? item.input ?? item.action);
    const fixedName = item.type === 'web_search_call' ? 'web_search' : item.type === 'local_shell_call' ? 'shell' : undefined;
    const name = item.namespace?.startsWith('mcp__')
      ? `${item.namespace}__${item.name}`
      : (fixedName ?? item.name ?? item.type ?? '');
    const key = this.steps.call(id, describeCall(name, args));
    if (name === 'web_search') this.steps.result(key, {});
    if (name === 'write_stdin') this.polls.set(key, String((args as { session_id?: unknown }).session_id));
  }

  output({ call_id: id = '', output: raw }: CallItem): void {
    const text = textOf(raw);
    if (this.script?.id === id) return this.finishScript(text);
    const process = /^Process running with session ID (\d+)/m.exec(text.slice(0, 300))?.[1];
    const polled = this.polls.get(id);
    if (polled !== undefined) {
      // The verdict belongs to the command that was started, not to the poll.
      if (!process) this.steps.result(this.running.get(polled) ?? id, parseOutput(text));
      this.steps.result(id, { exitCode: 0 });
    } else if (process) this.running.set(process, id);
    else this.steps.result(id, parseOutput(text));
  }

  complete(item: Completion): void {
    const id = item.call_id ?? item.id ?? '';
    if (!this.steps.has(id)) {
      this.steps.call(id, callOf(item));
      if (this.script) this.script.logged++;
    }
    const output = item.aggregated_output ?? item.stderr ?? '';
    this.steps.result(
      id,
      item.status === 'declined'
        ? { unsettled: 'rejected' }
        : { output, exitCode: item.exit_code ?? undefined, isError: item.status === 'failed' },
    );
  }

  /**
   * Nested calls that have no item of their own, such as a patch that did not apply, are read from the script.
   * Without `text`, the script never returned.
   */
  finishScript(text = ''): void {
    const { id = '', code = '', logged = 0 } = this.script ?? {};
    this.script = undefined;
    const failed = text.startsWith('Script failed');
    if (logged > 0 && !failed) return;
    const calls = [...code.matchAll(NESTED_CALL)]
      .slice(logged)
      .map((match) => nestedCall(match[1] ?? '', code.slice(match.index)));
    const body = text.replace(/^[\s\S]{0,100}?Output:\n\s*(?:Script error:\n)?/, '');
    const inner = embeddedJson(body) as { output?: string; exit_code?: number };
    for (const [index, call] of (failed ? calls.slice(0, 1) : calls).entries()) {
      const key = this.steps.call(`${id}/${index}`, call);
      if (!text || (calls.length > 1 && !failed)) continue;
      this.steps.result(key, refusal(body) ?? { output: inner.output ?? body, exitCode: inner.exit_code, isError: failed });
    }
  }
}

function callOf(item: Completion): Call {
  if (item.type === 'McpToolCall') return describeCall(`mcp__${item.server}__${item.tool}`, {});
  if (!item.changes) return describeCall('shell', { command: item.command, workdir: item.cwd });
  const paths = Object.keys(item.changes);
  return {
    tool: Object.values(item.changes).every(({ type }) => type === 'add') ? 'Write' : 'Edit',
    input: paths.join(' '),
    paths,
  };
}

function nestedCall(name: string, code: string): Call {
  const from = name === 'exec_command' ? code.search(/\bcmd"?\s*:/) + 4 : 0;
  const literal = STRING_LITERAL.exec(code.slice(from, from + 20_000))?.[0] ?? '""';
  const [text] = literal.startsWith('"') ? (embeddedJson(`[${literal}]`) as string[]) : [literal.slice(1, -1)];
  return describeCall(name, text);
}

function refusal(text: string): CallResult | undefined {
  const head = text.slice(0, 200);
  if (/rejected by user|reject command/.test(head)) return { unsettled: 'rejected' };
  return /aborted by user/.test(head) ? { unsettled: 'cancelled' } : undefined;
}

function parseOutput(text: string): CallResult {
  const wrapped = embeddedJson(text) as { output?: string; metadata?: { exit_code?: number } };
  if (wrapped.metadata)
    return { output: wrapped.output, exitCode: wrapped.metadata.exit_code, isError: Boolean(wrapped.metadata.exit_code) };
  const exitCode = numberAfter(/^(?:Exit code: |Process exited with code )(-?\d+)/m, text.slice(0, 300));
  if (exitCode !== undefined) return { output: text.replace(/^[\s\S]{0,300}?Output:\n?/, ''), exitCode, isError: exitCode !== 0 };
  return (
    refusal(text) ?? {
      output: text,
      isError: /^(?:apply_patch verification failed|failed |\w+ failed|execution error|unsupported call)/.test(text),
    }
  );
}
