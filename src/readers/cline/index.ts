import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sideJson } from '../content';
import { editorUserFolders } from '../editor-storage';
import type { LogFile } from '../log-file';
import type { Reader } from '../reader';
import type { Reading } from '../reading';
import { ClineConversation, type ApiMessage } from './conversation';
import { addShownCalls, addUsage, type UiMessage } from './ui-messages';

const EXTENSIONS = ['saoudrizwan.claude-dev', 'rooveterinaryinc.roo-cline'];
const CONVERSATION = 'api_conversation_history.json';
const UI_MESSAGES = 'ui_messages.json';
const LOG_NAME = /\/api_conversation_history\.json$|\/ui_messages\.json$|\.messages\.json$/;

export const clineReader: Reader = {
  agent: 'cline',
  label: 'Cline and Roo Code',
  pattern: LOG_NAME,

  locate({ machine }) {
    const { env, home } = machine;
    const data = env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(home, '.cline'), 'data');
    const inEditors = editorUserFolders(machine).flatMap((user) =>
      EXTENSIONS.map((id) => join(user, 'globalStorage', id, 'tasks')),
    );
    return [env.CLINE_SESSION_DATA_DIR || join(data, 'sessions'), join(data, 'tasks'), ...inEditors];
  },

  recognises: (log) => LOG_NAME.test(log.portablePath),

  read: (log, reading) => (log.path.endsWith('.messages.json') ? readSession(log, reading) : readTask(log, reading)),
};

/** Cline 4 keeps one file of messages beside a manifest. */
function readSession(log: LogFile, reading: Reading): void {
  const manifest = sideJson<{ cwd?: string; workspace_root?: string; started_at?: string }>(
    join(dirname(log.path), `${log.stem}.json`),
  );
  const folder = manifest?.cwd ?? manifest?.workspace_root;
  if (reading.isForeign(folder)) return;
  const { sessionId = log.stem, messages = [] } = JSON.parse(log.text()) as { sessionId?: string; messages?: ApiMessage[] };
  const session = reading.begin(sessionId);
  session.enter(folder);
  session.at(manifest?.started_at);
  new ClineConversation(session, false).addAll(messages, reading);
}

/** The extensions keep a folder a task: what the model saw, and what the panel showed. */
function readTask(log: LogFile, reading: Reading): void {
  const task = dirname(log.path);
  const id = basename(task);
  const isPanelLog = basename(log.path) === UI_MESSAGES;
  if (isPanelLog && existsSync(join(task, CONVERSATION))) {
    reading.mayBeEmpty = true;
    return;
  }
  const history = sideJson<{ id?: string; cwdOnTaskInitialization?: string }[]>(
    join(task, '..', '..', 'state', 'taskHistory.json'),
  );
  const item = sideJson<{ workspace?: string; parentTaskId?: string }>(join(task, 'history_item.json'));
  const folder = item?.workspace ?? history?.find?.((entry) => entry.id === id)?.cwdOnTaskInitialization;
  if (reading.isForeign(folder)) return;

  const session = reading.begin(id, { agent: item || /roo/i.test(basename(join(task, '..', '..'))) ? 'roo' : 'cline' });
  const text = log.text();
  session.parentId = item?.parentTaskId;
  session.enter(folder ?? /Current (?:Working|Workspace) Directory \((.+?)\) Files/.exec(text)?.[1]?.replace(/\\+/g, '/'));
  session.model = sideJson<{ model_usage?: { model_id?: string }[] }>(join(task, 'task_metadata.json'))?.model_usage?.at(
    -1,
  )?.model_id;
  const shown = isPanelLog ? (JSON.parse(text) as UiMessage[]) : (sideJson<UiMessage[]>(join(task, UI_MESSAGES)) ?? []);
  if (isPanelLog) addShownCalls(session, shown, reading);
  else new ClineConversation(session, true).addAll(JSON.parse(text) as ApiMessage[], reading);
  addUsage(session, shown, reading);
}
