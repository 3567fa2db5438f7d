import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeCall } from '../../core/trajectory/call';
import type { SessionRecorder } from '../../core/trajectory/session-recorder';
import { embeddedJson, textOf } from '../content';
import { foldersOfWindow, windowsOf } from '../editor-storage';
import type { LogFile } from '../log-file';
import type { Reading } from '../reading';
import { cellText, hasTable, withDatabase, type Database } from '../sqlite';

interface Bubble {
  type?: number | string;
  text?: string;
  createdAt?: string | number;
  modelInfo?: { modelName?: string };
  tokenCount?: { inputTokens?: number; outputTokens?: number };
  toolFormerData?: {
    name?: string;
    status?: string;
    userDecision?: string;
    rawArgs?: string;
    params?: unknown;
    result?: unknown;
    error?: unknown;
  };
}

interface Composer {
  composerId?: string;
  createdAt?: number;
  lastUpdatedAt?: number;
  modelConfig?: { modelName?: string };
  workspaceIdentifier?: { uri?: { fsPath?: string } };
  fullConversationHeadersOnly?: { bubbleId: string }[];
  /** Older versions keep the bubbles here. */
  conversation?: Bubble[];
}

interface Catalogue {
  allComposers?: Composer[];
  selectedComposerIds?: string[];
  tabs?: { tabId: string; lastSendTime?: number; bubbles?: Bubble[] }[];
}

const COMPOSER = 'composerData:';

/** Reads by key only: the database also holds login tokens, and can reach tens of gigabytes. */
function valueOf<Shape>(database: Database, table: 'ItemTable' | 'cursorDiskKV', key: string): Shape | undefined {
  const [row] = database.all(`SELECT value FROM ${table} WHERE key = ?`, key);
  const value = embeddedJson(cellText(row?.value));
  return typeof value === 'object' && value !== null ? (value as Shape) : undefined;
}

export async function readDatabase(log: LogFile, reading: Reading): Promise<void> {
  const folders = await foldersOfComposers(join(log.path, '..', '..'), reading);
  await withDatabase(log.path, (database) => {
    if (hasTable(database, 'cursorDiskKV')) readComposers(database, folders, reading);
    if (hasTable(database, 'ItemTable')) readWindowChats(database, foldersOfWindow(dirname(log.path))[0], reading);
  });
  // A window's database usually holds only a list of ids.
  if (reading.scope.owns) reading.mayBeEmpty = true;
}

/** Each window's own database lists the chats that belong to it. */
async function foldersOfComposers(userFolder: string, { scope }: Reading): Promise<Map<string, string>> {
  const folders = new Map<string, string>();
  for (const storage of windowsOf(userFolder, scope.owns ?? (() => true))) {
    const [path, folder] = [join(storage, 'state.vscdb'), foldersOfWindow(storage)[0]];
    if (!folder || !existsSync(path)) continue;
    const catalogue = await withDatabase(path, (database) => valueOf<Catalogue>(database, 'ItemTable', 'composer.composerData'));
    for (const id of [
      ...(catalogue?.allComposers?.map(({ composerId }) => composerId) ?? []),
      ...(catalogue?.selectedComposerIds ?? []),
    ]) {
      if (id) folders.set(id, folder);
    }
  }
  return folders;
}

function readComposers(database: Database, folders: Map<string, string>, reading: Reading): void {
  const headers = hasTable(database, 'ItemTable')
    ? valueOf<Catalogue>(database, 'ItemTable', 'composer.composerHeaders')
    : undefined;
  for (const { composerId, workspaceIdentifier } of headers?.allComposers ?? []) {
    if (composerId && workspaceIdentifier?.uri?.fsPath) folders.set(composerId, workspaceIdentifier.uri.fsPath);
  }
  for (const { key } of database.all('SELECT key FROM cursorDiskKV WHERE key > ? AND key < ?', COMPOSER, 'composerData;')) {
    const id = cellText(key).slice(COMPOSER.length);
    const folder = folders.get(id);
    if (reading.scope.owns && (!folder || reading.isForeign(folder))) continue;
    const composer = valueOf<Composer>(database, 'cursorDiskKV', cellText(key)) ?? {};
    const bubbles = composer.fullConversationHeadersOnly?.map(
      ({ bubbleId }) => valueOf<Bubble>(database, 'cursorDiskKV', `bubbleId:${id}:${bubbleId}`) ?? {},
    );
    addChat(reading, { ...composer, composerId: id, conversation: bubbles?.length ? bubbles : composer.conversation }, folder);
  }
}

/** In 2024, whole chats lived in the window's database. */
function readWindowChats(database: Database, folder: string | undefined, reading: Reading): void {
  const tabs = valueOf<Catalogue>(database, 'ItemTable', 'workbench.panel.aichat.view.aichat.chatdata')?.tabs ?? [];
  const composers = valueOf<Catalogue>(database, 'ItemTable', 'composer.composerData')?.allComposers ?? [];
  const chats = tabs.map(({ tabId, lastSendTime, bubbles }): Composer => ({
    composerId: tabId,
    createdAt: lastSendTime,
    conversation: bubbles,
  }));
  for (const chat of [...chats, ...composers]) addChat(reading, chat, folder);
}

function addChat(
  reading: Reading,
  { composerId, createdAt, modelConfig, conversation }: Composer,
  folder: string | undefined,
): void {
  if (!composerId || !conversation?.length) return;
  const session = reading.begin(composerId);
  session.enter(folder);
  session.at(createdAt);
  session.model = modelConfig?.modelName;
  for (const [index, bubble] of conversation.entries()) reading.guard(() => addBubble(session, bubble, index));
}

function addBubble(
  session: SessionRecorder,
  { type, text, createdAt, modelInfo, tokenCount, toolFormerData: call }: Bubble,
  index: number,
): void {
  session.at(createdAt);
  session.model = modelInfo?.modelName ?? session.model;
  if (type === 1 || type === 'user') session.message('prompt', text);
  session.spend(`${index}`, { input: tokenCount?.inputTokens, output: tokenCount?.outputTokens });
  if (!call?.name) return;
  const key = session.main.call(undefined, describeCall(call.name, embeddedJson(call.rawArgs || call.params)));
  const result = (embeddedJson(call.result) ?? {}) as {
    output?: string;
    contents?: string;
    exitCode?: number;
    exitCodeV2?: number;
    rejected?: boolean;
  };
  if (call.userDecision === 'rejected' || result.rejected) session.main.result(key, { unsettled: 'rejected' });
  else if (call.status === 'cancelled') session.main.result(key, { unsettled: 'cancelled' });
  else if (call.status === 'completed' || call.status === 'error') {
    const output = textOf(call.error ?? result.output ?? result.contents ?? call.result);
    session.main.result(key, { output, isError: call.status === 'error', exitCode: result.exitCodeV2 ?? result.exitCode });
  }
}
