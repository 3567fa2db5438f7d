import { counted } from '../core/text/format';
import { SessionRecorder, type RecorderOptions } from '../core/trajectory/session-recorder';
import { LOG_LIMITS, parseLine, tooLarge, type Line, type LogFile } from './log-file';

export interface ReadingScope {
  checkouts: string[];
  /** Absent when every session is wanted, whatever its folder. */
  owns?: (folder: string) => boolean;
  rootOf(folder: string): string;
}

const LINES_NAMED = 5;

/** One pass over one log: hands out recorders, and keeps account of what could not be understood. */
export class Reading {
  readonly recorders: SessionRecorder[] = [];
  readonly unknownTypes = new Map<string, number>();
  /** Finding no session is no problem: the file is another project's, or its sessions are read from a twin. */
  mayBeEmpty = false;
  records = 0;
  private readonly damaged: number[] = [];
  private readonly notes: string[] = [];

  constructor(
    private readonly agent: string,
    private readonly log: LogFile,
    readonly scope: ReadingScope,
  ) {}

  begin(sessionId: string, options: Partial<Pick<RecorderOptions, 'agent' | 'readsThroughShell'>> = {}): SessionRecorder {
    const { path, stats } = this.log;
    const source = { path, createdAt: stats.birthtimeMs || stats.mtimeMs };
    const recorder = new SessionRecorder({
      agent: this.agent,
      sessionId,
      source,
      modifiedAt: stats.mtimeMs,
      rootOf: this.scope.rootOf,
      ...options,
    });
    this.recorders.push(recorder);
    return recorder;
  }

  /** Lets a reader leave another project's session unread. */
  isForeign(folder: string | undefined): boolean {
    const foreign = folder !== undefined && this.scope.owns?.(folder) === false;
    this.mayBeEmpty ||= foreign;
    return foreign;
  }

  unknown(type: unknown): void {
    const name = typeof type === 'string' && /^[\w./:-]{1,40}$/.test(type) ? type : 'untyped';
    this.unknownTypes.set(name, (this.unknownTypes.get(name) ?? 0) + 1);
  }

  /** Runs the handling of one record. One that does not have the expected shape costs only itself. */
  guard(handle: () => void): void {
    this.records++;
    try {
      handle();
    } catch {
      this.unknown('malformed');
    }
  }

  /**
   * Visits each record of a JSON Lines log until `visit` returns false.
   * `decode` may handle a line from its bytes alone and return undefined.
   */
  eachRecord<Shape>(visit: (record: Shape) => boolean | void, decode: (line: Line) => Shape | undefined = parseLine): void {
    this.log.eachLine(
      (line) => {
        if (line.bytes.length < 8 && !line.bytes.toString().trim()) return true;
        this.records++;
        try {
          const record = decode(line);
          return record === undefined || visit(record);
        } catch {
          if (!line.isOpen) this.damaged.push(line.number);
          return true;
        }
      },
      (number) => this.notes.push(tooLarge(`line ${number}`, LOG_LIMITS.line)),
    );
  }

  get notUnderstood(): number {
    return [...this.unknownTypes.values()].reduce((total, count) => total + count, this.damaged.length + this.notes.length);
  }

  problems(): string[] {
    const lines = `${this.damaged.slice(0, LINES_NAMED).join(', ')}${this.damaged.length > LINES_NAMED ? ', …' : ''}`;
    const types = [...this.unknownTypes].slice(0, LINES_NAMED).map(([type, count]) => `${type} (${count})`);
    return [
      ...(this.damaged.length > 0 ? [`${counted(this.damaged.length, 'damaged line')} left out: line ${lines}`] : []),
      ...(types.length > 0 ? [`records of unknown type left out: ${types.join(', ')}`] : []),
      ...this.notes.slice(0, LINES_NAMED),
    ];
  }
}
