import { createBirpc } from 'birpc';
import { getOrAdd } from '../core/collections';
import { explain, UserError } from '../core/errors';
import { openProject } from '../engine/project';
import type { WorkerCalls, WorkerEvents } from '../protocol/api';
import { apiOf } from './api';
import { Keeper } from './keeper';

const [editorUserFolder] = process.argv.slice(2);
const keepers = new Map<string, Keeper>();

const calls: WorkerCalls = {
  async call(folder, method, args) {
    try {
      const keeper = getOrAdd(keepers, folder, () => {
        const events = {
          changed: () => void editor.changed(folder),
          progress: (done: number, total: number) => void editor.progress(folder, done, total),
          log: (text: string) => void editor.log(text),
        };
        return new Keeper(openProject(folder, { env: process.env, editorUserFolder }), events);
      });
      const handle = apiOf(keeper, (prompt) => editor.askModel(prompt))[method] as (...given: unknown[]) => unknown;
      return { value: await handle(...args) };
    } catch (error) {
      if (!(error instanceof UserError)) void editor.log(`${method}: ${error instanceof Error ? error.stack : String(error)}`);
      return { error: explain(error) };
    }
  },
  close(folder) {
    keepers.get(folder)?.close();
    keepers.delete(folder);
  },
};

const editor = createBirpc<WorkerEvents, WorkerCalls>(calls, {
  post: (message) => process.connected && process.send?.(message),
  on: (receive) => process.on('message', receive),
  eventNames: ['changed', 'progress', 'log'],
  timeout: 300_000,
});

// No daemon outlives its parent.
process.on('disconnect', () => process.exit(0));
