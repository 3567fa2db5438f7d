import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { memoised } from '../collections';
import { findCauses } from '../shell/causes';
import { asFileTool } from '../shell/classify';
import { judgeRun } from '../shell/verdict';
import { projectPath } from '../text/paths';
import { excerpt, redact } from '../text/redact';
import type { Call } from './call';
import { isSearch, isShell } from './steps';
import { toolErrorCauses } from './tool-errors';
import type { Cause, Step } from './types';

export interface CallResult {
  /** A function lets a reader put off decoding a large result that is seldom needed. */
  output?: string | (() => string);
  isError?: boolean;
  exitCode?: number;
  unsettled?: Step['unsettled'];
}

/** Where the session is, as its reader learns it. */
export interface Place {
  root?: string;
  cwd?: string;
}

const LIMITS = {
  command: 600,
  input: 200,
  path: 300,
  failure: 700,
  success: 160,
  cause: 160,
  files: 20,
  scanned: 100_000,
  readsKept: 4,
};

// Agents come back to the same few files.
const pathExcerpt = memoised(5000, (path) => excerpt(path, LIMITS.path));

/** Turns one thread's raw calls and results into bounded, redacted steps. */
export class StepRecorder {
  readonly steps: Step[] = [];
  private readonly open = new Map<string, { step: Step; call: Call }>();
  private readonly reads = new Map<string, (() => string)[]>();
  private readonly searchResults = new Map<Step, string>();

  constructor(
    private readonly place: Place,
    private readonly readsThroughShell = false,
  ) {}

  has(id: string): boolean {
    return this.open.has(id);
  }

  /** The call that still waits for its result. */
  pending(id: string): Call | undefined {
    const entry = this.open.get(id);
    return entry?.step.unsettled === 'unseen' ? entry.call : undefined;
  }

  /** Records a call once, however often the log repeats its id, and returns the id to settle it by. */
  call(givenId: string | undefined, call: Call): string {
    const id = givenId ?? `#${this.steps.length}`;
    if (this.open.has(id)) return id;
    const { root, cwd = '.' } = this.place;
    const shellFolder = projectPath(cwd, root);
    const folder = call.workdir === undefined ? shellFolder : projectPath(call.workdir, root, shellFolder);
    const standIn = call.tool === 'Bash' && this.readsThroughShell ? asFileTool(call.input) : undefined;
    const files = (standIn ?? call).paths.slice(0, LIMITS.files).map((path) => pathExcerpt(projectPath(path, root, folder)));
    const isCommand = call.tool === 'Bash';
    const step: Step = {
      id: givenId?.slice(0, 100),
      tool: standIn?.tool ?? call.tool,
      name: call.name && excerpt(call.name, LIMITS.input),
      input: (call.input === call.paths[0] && files[0]) || excerpt(call.input, isCommand ? LIMITS.command : LIMITS.input),
      files: files.length > 0 ? files : undefined,
      cwd: isCommand && folder !== '.' ? pathExcerpt(folder) : undefined,
      viaShell: standIn && true,
      unsettled: 'unseen',
    };
    this.steps.push(step);
    this.open.set(id, { step, call });
    return id;
  }

  /** The first result settles a call; logs that report it twice do not change it. */
  result(id: string, result: CallResult): void {
    const { step, call } = this.open.get(id) ?? {};
    if (!step || !call || step.unsettled !== 'unseen') return;
    const text = (): string => (typeof result.output === 'function' ? result.output() : (result.output ?? ''));
    step.unsettled = result.unsettled;
    step.exitCode = result.exitCode;
    if (step.unsettled) return;
    if (isShell(step)) this.settleCommand(step, call, text(), result);
    else if (result.isError)
      this.fail(
        step,
        text(),
        toolErrorCauses(call, text(), () => this.fileAsRead(step)),
      );
    if (step.isError) return;
    if (isSearch(step) && result.output !== undefined) this.searchResults.set(step, text().slice(0, 4000));
    if (step.tool === 'Read') {
      for (const file of step.files ?? []) this.reads.set(file, [...(this.reads.get(file) ?? []), text].slice(-LIMITS.readsKept));
    }
    call.anchor = undefined;
  }

  finish(): Step[] {
    const touchedLater = new Set<string>();
    for (const step of this.steps.toReversed()) {
      const results = this.searchResults.get(step);
      // With nothing touched afterwards, the search may well have been the answer.
      if (results !== undefined && touchedLater.size > 0) {
        const mentioned = `${step.input} ${step.files?.join(' ')} ${results}`;
        if (![...touchedLater].slice(-50).some((name) => mentioned.includes(name))) step.unused = true;
      }
      if (isSearch(step)) continue;
      for (const name of step.files?.map((file) => posix.basename(file)) ?? []) {
        touchedLater.delete(name);
        touchedLater.add(name);
      }
    }
    return this.steps;
  }

  private settleCommand(step: Step, call: Call, raw: string, { isError = false, exitCode }: CallResult): void {
    const bounded = raw.length > LIMITS.scanned ? `${raw.slice(0, LIMITS.scanned / 2)}\n${raw.slice(-LIMITS.scanned / 2)}` : raw;
    const output = bounded.includes('\u001b') ? stripVTControlCharacters(bounded) : bounded;
    const verdict = judgeRun(call.input, output, isError, exitCode);
    if (verdict === 'failed') {
      this.fail(step, output, findCauses(output));
      if (!isError && !exitCode) step.hidden = true;
    } else if (verdict === 'unseen') step.unsettled = 'unseen';
    else if (step.tool === 'Bash') step.output = lastLines(output, LIMITS.success) || undefined;
  }

  private fail(step: Step, output: string, causes: Cause[]): void {
    const half = LIMITS.failure / 2;
    step.isError = true;
    step.output = output.length <= LIMITS.failure ? redact(output) : `${excerpt(output, half)}\n${lastLines(output, half)}`;
    const local = (path: string): string => projectPath(path, this.place.root, step.cwd);
    step.causes = causes.map(({ kind, subject, detail, file }) => ({
      kind,
      subject: excerpt(kind === 'missing-path' ? local(subject) : subject, LIMITS.cause),
      detail: detail && excerpt(detail, LIMITS.cause),
      file: file && pathExcerpt(local(file)),
    }));
  }

  private fileAsRead(step: Step): string | undefined {
    return this.reads
      .get(step.files?.[0] ?? '')
      ?.map((read) => read())
      .join('\n');
  }
}

/** Whole lines only: a cut inside one could part a secret from the name that gives it away. */
function lastLines(output: string, limit: number): string {
  const trimmed = output.trimEnd();
  if (trimmed.length <= limit) return redact(trimmed);
  const start = trimmed.indexOf('\n', trimmed.length - limit);
  return start < 0 ? '' : redact(trimmed.slice(start + 1));
}
