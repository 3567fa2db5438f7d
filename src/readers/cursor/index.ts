import { basename, join } from 'node:path';
import { childrenOf } from '../content';
import { userFolderOf, windowsOf } from '../editor-storage';
import type { Reader } from '../reader';
import { isSqlite, walOf } from '../sqlite';
import { readDatabase } from './database';
import { readTranscript, slugOf } from './transcript';

export const cursorReader: Reader = {
  agent: 'cursor',
  label: 'Cursor',
  pattern: /\/state\.vscdb$|\/agent-transcripts\/.+\.(?:jsonl|txt)$/,

  locate({ machine, checkouts, owns }) {
    const user = userFolderOf('Cursor', machine);
    const windows = windowsOf(user, owns).map((storage) => join(storage, 'state.vscdb'));
    const projects = join(machine.home, '.cursor', 'projects');
    const known = childrenOf(projects).map((path) => basename(path));
    const transcripts = checkouts
      .map(slugOf)
      .map((slug) =>
        join(projects, known.find((name) => name.toLowerCase() === slug.toLowerCase()) ?? slug, 'agent-transcripts'),
      );
    return [...(windows.length > 0 ? [join(user, 'globalStorage', 'state.vscdb'), ...windows] : []), ...transcripts];
  },

  recognises: (log) =>
    isSqlite(log)
      ? log.path.endsWith('.vscdb')
      : /^\{"role": ?"(?:user|assistant)", ?"message"|^user:\r?\n/.test(log.head) && !log.path.endsWith('.md'),

  companions: (path) => (path.endsWith('.vscdb') ? walOf(path) : []),

  read: (log, reading) => (isSqlite(log) ? readDatabase(log, reading) : readTranscript(log, reading)),
};
