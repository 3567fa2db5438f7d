import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';

const KEPT_OUTPUT = 400_000;
const GRACE_MS = 2000;
// Runs beside the program. If this process dies, even by SIGKILL, descriptor 3 closes and the whole group is ended.
const WATCHDOG = `(trap '' TERM; read _ <&3; kill -TERM 0; sleep 2; kill -KILL 0) >/dev/null 2>&1 </dev/null & exec "$@" 3<&-`;

export interface Launch {
  cwd: string;
  env: Record<string, string | undefined>;
  input?: string;
  signal: AbortSignal;
}

export interface Ended {
  exitCode: number | null;
  /** The end of each stream. */
  stdout: string;
  stderr: string;
}

/** Runs a program to its end, or until `signal`, and leaves none of its processes behind. */
export async function runProgram(program: string, args: string[], { cwd, env, input = '', signal }: Launch): Promise<Ended> {
  // These two are set for our own worker, not for the user's programs.
  const options = { cwd, env: { ...env, ELECTRON_RUN_AS_NODE: undefined, MALLOC_MMAP_THRESHOLD_: undefined }, windowsHide: true };
  const child =
    process.platform === 'win32'
      ? spawn(
          [program, ...args]
            .map((word, at) => (at === 0 && args.length === 0 ? word : `"${word.replaceAll('"', '""')}"`))
            .join(' '),
          { ...options, shell: true },
        )
      : spawn('/bin/sh', ['-c', WATCHDOG, 'sh', program, ...args], {
          ...options,
          detached: true,
          stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
        });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]
      ?.setEncoding('utf8')
      .on('data', (text: string) => (output[stream] = (output[stream] + text).slice(-KEPT_OUTPUT)));
  }
  child.stdin?.on('error', () => undefined).end(input);

  let strays: number[] = [];
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    strays = descendantsOf(child);
    endProcesses(child, strays, 'SIGTERM');
    timer = setTimeout(() => endProcesses(child, strays, 'SIGKILL'), GRACE_MS);
  };
  if (signal.aborted) stop();
  else signal.addEventListener('abort', stop);
  const closed = once(child, 'close').catch(() => undefined);
  try {
    const [exitCode] = (await once(child, 'exit')) as [number | null];
    endProcesses(child, strays, 'SIGKILL');
    // A process that left the group can hold the pipes open.
    await Promise.race([closed, once(AbortSignal.timeout(GRACE_MS), 'abort')]);
    return { exitCode, ...output };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    for (const stream of child.stdio) stream?.destroy();
  }
}

export function runShellLine(line: string, launch: Launch): Promise<Ended> {
  return process.platform === 'win32' ? runProgram(line, [], launch) : runProgram('/bin/sh', ['-c', line], launch);
}

/** Agents start their shells in process groups of their own, which a signal to ours would miss. */
function descendantsOf({ pid }: ChildProcess): number[] {
  const table =
    process.platform === 'win32' ? '' : (spawnSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).stdout ?? '');
  const pairs = table
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const below = (parent: number | undefined): number[] =>
    pairs.flatMap(([own = 0, above]) => (own > 1 && above === parent ? [own, ...below(own)] : []));
  return pid ? below(pid) : [];
}

function endProcesses({ pid, exitCode }: ChildProcess, strays: number[], signal: NodeJS.Signals): void {
  if (!pid) return;
  if (process.platform === 'win32') return void (exitCode === null && spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']));
  for (const target of [-pid, ...strays]) {
    try {
      process.kill(target, signal);
    } catch {
      // It has ended already.
    }
  }
}
