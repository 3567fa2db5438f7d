import * as vscode from 'vscode';
import type { Editor } from '../feature';
import { confirm, type Handlers } from './prompts';

export function knowledgeCommands({ projects }: Editor): Handlers {
  return {
    searchKnowledge: () => vscode.commands.executeCommand('nightshift.search.focus'),

    async addToKnowledgeBase(from) {
      const editor = from === 'typed' ? undefined : vscode.window.activeTextEditor;
      const text =
        editor?.document.getText(editor.selection).trim() ||
        (await vscode.window.showInputBox({
          title: 'Add to Knowledge Base',
          prompt: 'One specific thing that agents should know here',
        }));
      if (!text) return;
      await projects.api().add(text);
      vscode.window.setStatusBarMessage('SIS: added to the knowledge base.', 4000);
    },

    async consolidate() {
      const choices = [
        { label: 'By rule', detail: 'Free and local.', withModel: false },
        { label: "With the editor's model", detail: 'One request, about at most 30 doubtful pairs of entries.', withModel: true },
      ];
      const choice = await vscode.window.showQuickPick(choices, { title: 'Tidy the knowledge base' });
      if (choice) void vscode.window.showInformationMessage(await projects.api().consolidate(choice.withModel));
    },

    async shareWithTeam(given) {
      const api = projects.api();
      const choices = async (): Promise<(vscode.QuickPickItem & { id: string })[]> =>
        (await api.knowledge({ text: '' })).entries
          .filter(({ origin }) => origin !== 'team')
          .map(({ id, text }) => ({ id, label: text }));
      const id =
        typeof given === 'string' ? given : (await vscode.window.showQuickPick(choices(), { title: 'Share with Team' }))?.id;
      if (!id) return;
      const { text, personal } = await api.sharedWording(id);
      const detail = `${text}\n\nOnly this text goes into .nightshift/team, for you to commit.${personal ? ' It may be a quirk of your machine alone.' : ''}`;
      if (await confirm('Share this lesson with your team?', detail, 'Share'))
        await vscode.window.showTextDocument(vscode.Uri.file(await api.share(id)));
    },
  };
}
