import { fork } from 'node:child_process';
import path from 'node:path';
import { createBirpc } from 'birpc';
import { clientOf } from '../../src/protocol/api';
import { ROOT } from './scratch';

/** The worker process of one editor window, driven as the extension drives it. */
export function startWorker({ project, env }) {
  const child = fork(path.join(ROOT, 'dist/worker.js'), [], { cwd: project, env, execArgv: [] });
  const events = { changed: () => undefined, progress: () => undefined, log: () => undefined };
  const rpc = createBirpc(events, {
    post: (message) => child.connected && child.send(message),
    on: (receive) => child.on('message', receive),
  });
  return { child, api: clientOf((method, args) => rpc.call(project, method, args)) };
}
