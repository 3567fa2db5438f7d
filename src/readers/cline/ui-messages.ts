import { describeCall } from '../../core/trajectory/call';
import type { SessionRecorder } from '../../core/trajectory/session-recorder';
import { embeddedJson } from '../content';
import type { Reading } from '../reading';

export interface UiMessage {
  ts?: number;
  say?: string;
  ask?: string;
  text?: string;
}

interface RequestInfo {
  tokensIn?: number;
  tokensOut?: number;
  cacheWrites?: number;
  cacheReads?: number;
  cost?: number;
  cancelReason?: string;
}

const SHOWN_TOOLS: Record<string, string> = {
  readFile: 'read_file',
  editedExistingFile: 'edit',
  appliedDiff: 'edit',
  newFileCreated: 'write',
  searchFiles: 'grep',
  listFilesTopLevel: 'list_files',
  listFilesRecursive: 'list_files',
  webFetch: 'web_fetch',
};

export function addUsage(session: SessionRecorder, messages: UiMessage[], reading: Reading): void {
  for (const [index, message] of messages.entries()) {
    reading.guard(() => {
      session.at(message.ts);
      if (message.say !== 'api_req_started') return;
      const {
        tokensIn = 0,
        tokensOut,
        cacheWrites = 0,
        cacheReads,
        cost,
        cancelReason,
      } = embeddedJson(message.text) as RequestInfo;
      session.spend(`${index}`, { input: tokensIn + cacheWrites, output: tokensOut, cached: cacheReads });
      if (cost) session.costUsd = (session.costUsd ?? 0) + cost;
      if (cancelReason === 'user_cancelled' && index === messages.findLastIndex(({ say }) => say === 'api_req_started'))
        session.message('interrupt');
    });
  }
}

/** For a task of which only the panel's log is left. It shows the calls, but not how they ended. */
export function addShownCalls(session: SessionRecorder, messages: UiMessage[], reading: Reading): void {
  session.source.thin = true;
  for (const [index, message] of messages.entries()) {
    reading.guard(() => {
      const kind = message.say ?? message.ask;
      const shown = embeddedJson(message.text) as { tool?: string };
      if (index === 0 || kind === 'user_feedback') session.message('prompt', message.text);
      else if (kind === 'command') session.main.call(undefined, describeCall('bash', message.text?.replace(/REQ_APP$/, '')));
      else if (kind === 'use_mcp_server') session.main.call(undefined, describeCall('use_mcp_tool', shown));
      else if (kind === 'tool')
        session.main.call(undefined, describeCall(SHOWN_TOOLS[shown.tool ?? ''] ?? shown.tool ?? '', shown));
    });
  }
}
