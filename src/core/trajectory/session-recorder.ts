import { portablePath, projectPath } from '../text/paths';
import { excerpt } from '../text/redact';
import { HOUSEKEEPING_MARK, withoutOwnText } from './echo';
import { StepRecorder, type Place } from './step-recorder';
import { addUsage } from './steps';
import type { Message, Session, Source, Usage } from './types';

export interface RecorderOptions {
  agent: string;
  sessionId: string;
  source: Source;
  /** Stands in for formats that record no times. */
  modifiedAt: number;
  /** The checkout that holds a folder. */
  rootOf: (folder: string) => string;
  readsThroughShell?: boolean;
}

const FIRST_PROMPT_LIMIT = 1500;
const PROMPT_LIMIT = 400;

/** Collects what a reader finds in a log. All bounding and redaction happens here, so no reader can forget it. */
export class SessionRecorder {
  readonly main: StepRecorder;
  readonly source: Source;
  sessionId: string;
  parentId?: string;
  model?: string;
  costUsd?: number;
  /** The folder in which the session began. */
  folder?: string;
  private readonly place: Place = {};
  private readonly messages: Message[] = [];
  private readonly subagents = new Map<string, StepRecorder>();
  private readonly usages = new Map<string, { usage: Usage; message?: Message }>();
  private instructions?: Set<string>;
  private start = Infinity;
  private end = -Infinity;

  constructor(private readonly options: RecorderOptions) {
    this.sessionId = options.sessionId;
    this.source = { ...options.source };
    this.main = new StepRecorder(this.place, options.readsThroughShell);
  }

  at(time: string | number | undefined): void {
    const moment = new Date(time ?? NaN).getTime();
    if (!(moment > 0)) return;
    this.start = Math.min(this.start, moment);
    this.end = Math.max(this.end, moment);
  }

  enter(folder: string | undefined): void {
    if (typeof folder !== 'string' || !folder || folder === this.place.cwd) return;
    this.place.cwd = folder;
    this.folder ??= portablePath(folder);
    this.place.root ??= this.options.rootOf(this.folder);
  }

  message(kind: Message['kind'], raw = '', id?: string): void {
    const limit = this.messages.length === 0 ? FIRST_PROMPT_LIMIT : PROMPT_LIMIT;
    const text = excerpt(withoutOwnText(raw).trim(), limit);
    if (!text && kind !== 'interrupt' && kind !== 'undo') return;
    const at = this.end > 0 ? new Date(this.end).toISOString() : undefined;
    this.messages.push({ id, kind, text, step: this.main.steps.length, at });
  }

  /** Logs repeat a response's usage on several lines, so each id counts once, with its largest figures. */
  spend(id: string, { input = 0, output = 0, cached = 0 }: Partial<Usage>): void {
    if (!Number.isFinite(input + output + cached) || input + output + cached === 0) return;
    const known = this.usages.get(id);
    if (!known || output >= known.usage.output)
      this.usages.set(id, { usage: { input, output, cached }, message: this.messages.at(-1) });
  }

  loaded(...files: string[]): void {
    this.instructions ??= new Set();
    for (const file of files) this.instructions.add(excerpt(projectPath(file, this.place.root), 200));
  }

  subagent(id: string): StepRecorder {
    const recorder = this.subagents.get(id) ?? new StepRecorder(this.place, this.options.readsThroughShell);
    this.subagents.set(id, recorder);
    return recorder;
  }

  /** The thread, main or a subagent's, on which a call waits for its result. */
  awaiting(id: string): StepRecorder | undefined {
    return this.main.pending(id) ? this.main : [...this.subagents.values()].find((steps) => steps.pending(id));
  }

  get isEmpty(): boolean {
    return this.main.steps.length === 0 && !this.messages.some(({ text }) => text);
  }

  get isHousekeeping(): boolean {
    return this.messages[0]?.text.startsWith(HOUSEKEEPING_MARK) ?? false;
  }

  finish(): Session {
    let total: Usage | undefined;
    for (const { usage, message } of this.usages.values()) {
      total = addUsage(total, usage);
      if (message) message.usage = addUsage(message.usage, usage);
    }
    if (this.start === Infinity) this.at(this.options.modifiedAt);
    return {
      sessionId: String(this.sessionId).slice(0, 200),
      agent: this.options.agent,
      model: typeof this.model === 'string' ? this.model.slice(0, 100) : undefined,
      timestamp: new Date(this.start).toISOString(),
      endedAt: new Date(this.end).toISOString(),
      root: this.place.root,
      parentId: this.parentId,
      source: this.source,
      usage: total,
      costUsd: Number.isFinite(this.costUsd) ? this.costUsd : undefined,
      instructions: this.instructions && [...this.instructions],
      messages: this.messages,
      steps: this.main.finish(),
      subagents: [...this.subagents]
        .map(([id, recorder]) => ({ id, steps: recorder.finish() }))
        .filter(({ steps }) => steps.length > 0),
    };
  }
}
