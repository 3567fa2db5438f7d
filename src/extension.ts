import * as vscode from 'vscode';
import { addChatParticipant } from './editor/chat';
import { addCommands } from './editor/commands';
import { warnAboutConflicts } from './editor/conflicts';
import { offerMcpServer } from './editor/mcp-provider';
import { Projects } from './editor/projects';
import { showStatus } from './editor/status-bar';
import { watchTerminals } from './editor/terminals';
import { Views } from './editor/views';

export function activate(context: vscode.ExtensionContext): void {
  const started = performance.now();
  const log = vscode.window.createOutputChannel('NightShift SIS', { log: true });
  const projects = new Projects(context, log);
  const views = new Views(context, projects);
  context.subscriptions.push(log, projects, views);
  for (const feature of [showStatus, addCommands, warnAboutConflicts, watchTerminals, offerMcpServer, addChatParticipant]) {
    context.subscriptions.push(...feature({ context, projects, views, log }));
  }
  log.info(`Activated in ${(performance.now() - started).toFixed(1)} ms.`);
}
