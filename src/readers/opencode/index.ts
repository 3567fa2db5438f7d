import { basename, join } from 'node:path';
import { childrenOf, embeddedJson, sideJson } from '../content';
import type { LogFile } from '../log-file';
import type { Reader } from '../reader';
import type { Reading } from '../reading';
import { cellText, hasTable, isSqlite, walOf, withDatabase, type Database, type Row } from '../sqlite';
import { addSession, type Info, type Message, type Part, type SessionInfo } from './session';

const TREE_SESSION = /\/storage\/session\/[^/]+\/[^/]+\.json$/;

export const opencodeReader: Reader = {
  agent: 'opencode',
  label: 'OpenCode',
  pattern: /\/opencode[^/]*\.db$|\/storage\/session\/[^/]+\/[^/]+\.json$/,

  locate({ machine: { env, home } }) {
    const data = join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'opencode');
    return [join(data, 'opencode.db'), join(data, 'storage', 'session')];
  },

  recognises: (log) =>
    isSqlite(log)
      ? /opencode|\.db$/.test(basename(log.path))
      : TREE_SESSION.test(log.portablePath) || /^[^{]{0,100}\{\s*"info":\s*\{[\s\S]{0,300}"ses_/.test(log.head),

  companions: (path) => (path.endsWith('.db') ? walOf(path) : [join(path, '..', '..', '..', 'message', basename(path, '.json'))]),

  async read(log, reading) {
    if (isSqlite(log)) await withDatabase(log.path, (database) => readDatabase(database, reading));
    else if (TREE_SESSION.test(log.portablePath)) readTree(log, reading);
    else {
      // `opencode export` prints a line of its own before the document.
      const text = log.text();
      const { info, messages } = JSON.parse(text.slice(text.indexOf('{'))) as { info: SessionInfo; messages: Message[] };
      addSession(reading, info, () => messages);
    }
  },
};

/** Reads the session tables only. The same file holds accounts and credentials. */
function readDatabase(database: Database, reading: Reading): void {
  const documentOf = <Shape>(row: Row): Shape => embeddedJson(cellText(row.data)) as Shape;
  const hasFlatMessages = hasTable(database, 'session_message');
  for (const table of ['session', 'session_v2'].filter((name) => hasTable(database, name))) {
    for (const row of database.all(`SELECT id, parent_id, directory, time_created FROM ${table}`)) {
      const id = cellText(row.id);
      const info = {
        id,
        parentID: cellText(row.parent_id) || undefined,
        directory: cellText(row.directory),
        time: { created: Number(row.time_created) },
      };
      addSession(reading, info, () => {
        const classic =
          table === 'session'
            ? database.all('SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id', id)
            : [];
        if (classic.length === 0 && hasFlatMessages) {
          const flat = database.all('SELECT type, data FROM session_message WHERE session_id = ? ORDER BY time_created, id', id);
          return flat.map((message) => ({ info: { type: cellText(message.type), ...documentOf<Info>(message) }, parts: [] }));
        }
        return classic.map((message) => ({
          info: documentOf<Info>(message),
          parts: database
            .all('SELECT data FROM part WHERE message_id = ? ORDER BY id', cellText(message.id))
            .map(documentOf<Part>),
        }));
      });
    }
  }
}

function readTree(log: LogFile, reading: Reading): void {
  const storage = join(log.path, '..', '..', '..');
  const info = JSON.parse(log.text()) as SessionInfo;
  info.directory ??= sideJson<{ worktree?: string }>(
    join(storage, 'project', `${basename(join(log.path, '..'))}.json`),
  )?.worktree;
  addSession(reading, info, () =>
    childrenOf(join(storage, 'message', log.stem)).map((path) => ({
      info: sideJson<Info>(path) ?? {},
      parts: childrenOf(join(storage, 'part', basename(path, '.json'))).map((part) => sideJson<Part>(part) ?? {}),
    })),
  );
}
