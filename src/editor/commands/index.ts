import * as vscode from 'vscode';
import type { Editor } from '../feature';
import { generalCommands } from './general';
import { knowledgeCommands } from './knowledge';
import { reportsProvider } from './prompts';
import { teamCommands } from './teams';

export function addCommands(editor: Editor): vscode.Disposable[] {
  const handlers = { ...generalCommands(editor), ...knowledgeCommands(editor), ...teamCommands(editor) };
  const registrations = Object.entries(handlers).map(([name, handle]) =>
    vscode.commands.registerCommand(`nightshift.${name}`, async (argument?: unknown) => {
      try {
        await handle(argument);
      } catch (error) {
        void vscode.window.showErrorMessage(withoutLinks(error instanceof Error ? error.message : String(error)));
      }
    }),
  );
  return [...registrations, reportsProvider()];
}

/** Notifications turn Markdown links into commands, and an error can quote a log. */
function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}
