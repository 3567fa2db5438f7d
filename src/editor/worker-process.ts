import { fork, type ChildProcess } from 'node:child_process';
import { createBirpc, type BirpcReturn } from 'birpc';
import type { Answer, WorkerCalls, WorkerEvents } from '../protocol/api';

const MOST_CRASHES = 4;
const CRASH_WINDOW_MS = 60_000;

export interface WorkerOptions {
  script: string;
  args: string[];
  events: WorkerEvents;
  /** Called when a worker has died and another will be started on the next call. */
  onCrash(): void;
}

/** The one child process behind which the engine runs, so that a crash or a long job never touches the extension host. */
export class WorkerProcess {
  private running?: { child: ChildProcess; rpc: BirpcReturn<WorkerCalls, WorkerEvents> };
  private crashes: number[] = [];
  private nativeCrashes = 0;

  constructor(private readonly options: WorkerOptions) {}

  async call(...args: Parameters<WorkerCalls['call']>): Promise<Answer> {
    this.crashes = this.crashes.filter((at) => Date.now() - at < CRASH_WINDOW_MS);
    if (this.crashes.length >= MOST_CRASHES)
      return { error: 'The NightShift worker keeps crashing. "SIS: Show Log" has the details.' };
    return (this.running ??= this.start()).rpc
      .call(...args)
      .catch(() => ({ error: 'The NightShift worker stopped, and is being restarted.' }));
  }

  close(folder: string): void {
    void this.running?.rpc.close(folder).catch(() => undefined);
  }

  dispose(): void {
    const { child } = this.running ?? {};
    this.running = undefined;
    child?.kill();
  }

  private start(): NonNullable<WorkerProcess['running']> {
    const { script, args, events, onCrash } = this.options;
    // With this threshold fixed, glibc hands large blocks back when they are freed. Otherwise it keeps an unloaded index's memory.
    const env = {
      MALLOC_MMAP_THRESHOLD_: '131072',
      ...process.env,
      ELECTRON_RUN_AS_NODE: '1',
      ...(this.nativeCrashes > 0 && { NIGHTSHIFT_NO_NATIVE: '1' }),
    };
    const child = fork(script, args, { env, execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
    // There is no timeout, since a team run takes as long as it takes. A worker's death rejects whatever waits on it.
    const rpc = createBirpc<WorkerCalls, WorkerEvents>(events, {
      post: (message) => child.send(message),
      on: (receive) => child.on('message', receive),
      timeout: -1,
    });
    child.stderr?.on('data', (text: Buffer) => events.log(text.toString().trim()));
    child.on('error', (error) => events.log(error.message));
    child.on('close', (code, signal) => {
      rpc.$close();
      if (this.running?.child !== child) return;
      this.running = undefined;
      this.crashes.push(Date.now());
      // A processor that lacks the instructions for LanceDB or ONNX ends this way. Keyword search needs neither.
      if (signal === 'SIGILL' || signal === 'SIGSEGV' || signal === 'SIGBUS' || (code ?? 0) > 0xc0000000) this.nativeCrashes++;
      events.log(`The worker ended with ${signal ?? `exit code ${code}`}.`);
      onCrash();
    });
    return { child, rpc };
  }
}
