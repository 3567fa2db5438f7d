import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionRecorder } from '../../core/trajectory/session-recorder';
import { ancestorIn, editorUserFolders, foldersOfWindow, mostMentioned, windowsOf } from '../editor-storage';
import type { Reader } from '../reader';
import { replayMutations } from './mutations';
import type { ChatRequest, ChatState } from './records';
import { addToolCalls } from './tool-calls';

const CANCELLED = 2;
const EDIT_UNDONE = 2;

export const copilotChatReader: Reader = {
  agent: 'copilot-chat',
  label: 'Copilot Chat',
  pattern: /\/chatSessions\/[^/]+\.jsonl?$/,

  locate: ({ machine, owns }) =>
    editorUserFolders(machine).flatMap((user) => windowsOf(user, owns).map((storage) => join(storage, 'chatSessions'))),

  recognises: ({ head }) =>
    /^\{"kind": ?0, ?"v"/m.test(head) ||
    (/"(?:responderUsername|initialLocation|creationDate)"/.test(head) && /"requests"/.test(head)),

  read(log, reading) {
    const isMutationLog = log.path.endsWith('.jsonl');
    if (!isMutationLog && existsSync(`${log.path}l`)) {
      reading.mayBeEmpty = true;
      return;
    }
    const state = isMutationLog ? replayMutations(reading) : (JSON.parse(log.text()) as ChatState);
    const requests = state.requests ?? [];
    const storage = ancestorIn('workspaceStorage', log.path);
    // An exported chat has no id of its own.
    const session = reading.begin(state.sessionId ?? requests[0]?.requestId ?? log.stem);
    session.enter(mostMentioned(storage ? foldersOfWindow(storage) : [], () => JSON.stringify(requests)));
    session.source.origin = requests[0]?.requestId;
    for (const [index, request] of requests.entries()) reading.guard(() => addRequest(session, request, index));
  },
};

function addRequest(session: SessionRecorder, request: ChatRequest, index: number): void {
  const { result } = request;
  session.at(request.timestamp);
  // These events describe what the user did with the edits of the requests before this one.
  const edits = request.editedFileEvents ?? [];
  if (edits.length > 0 && edits.every(({ eventKind }) => eventKind === EDIT_UNDONE)) session.message('undo');
  if (!request.confirmation && !request.isSystemInitiated) session.message('prompt', request.message?.text, request.requestId);
  session.model = result?.metadata?.resolvedModel ?? request.modelId ?? session.model;
  for (const { kind, id = '', name = id } of request.variableData?.variables ?? []) {
    if (kind === 'promptFile' && /^vscode\.(?:prompt\.)?instructions/.test(id)) session.loaded(name.replace(/^prompt:/, ''));
  }
  addToolCalls(session, request);
  session.spend(`${index}`, {
    input: request.promptTokens ?? result?.usage?.promptTokens ?? result?.metadata?.promptTokens,
    output: request.completionTokens ?? result?.usage?.completionTokens ?? result?.metadata?.outputTokens,
  });
  session.at(request.modelState?.completedAt);
  if (request.isCanceled || request.modelState?.value === CANCELLED) session.message('interrupt');
}
