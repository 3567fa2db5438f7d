import { delimiter, dirname } from 'node:path';
import * as vscode from 'vscode';
import { PAGES, type Route } from '../../protocol/api';
import { counted } from '../../protocol/vocabulary';
import type { Editor } from '../feature';
import { confirm, showReport, type Handlers } from './prompts';

export function generalCommands({ context, projects, views, log }: Editor): Handlers {
  return {
    showInsights: (route) =>
      views.show(PAGES.includes((route as Route | undefined)?.page as Route['page']) ? (route as Route) : undefined),
    connectAgents: () => views.show({ page: 'agents' }),
    showLog: () => log.show(),
    doctor: async () => showReport('SIS Doctor.txt', await projects.api().doctor(vscode.env.remoteName !== undefined)),
    switchProject: async () => projects.choose(await vscode.window.showWorkspaceFolderPick()),

    async extractPatterns() {
      const api = projects.api();
      const options = { location: vscode.ProgressLocation.Notification, title: 'SIS: Extracting patterns', cancellable: true };
      const result = await vscode.window.withProgress(options, async (progress, token) => {
        let shown = 0;
        const listener = projects.onProgress((share) => {
          progress.report({ increment: 100 * (share - shown) });
          shown = share;
        });
        token.onCancellationRequested(() => void api.cancel());
        const counts = await api.extract().finally(() => listener.dispose());
        return token.isCancellationRequested ? undefined : counts;
      });
      if (!result) return;
      views.show({ page: 'patterns' });
      if (result.skipped > 0)
        vscode.window.setStatusBarMessage(`SIS: ${counted(result.skipped, 'problem')} in the logs; see "SIS: Doctor".`, 8000);
    },

    async approveStore() {
      const detail =
        'It was not created on this machine. Once you approve it, its lessons can reach your agents. Approve it only if you trust where it came from.';
      if (await confirm("Use this project's .nightshift folder?", detail, 'Approve')) await projects.api().approveStore();
    },

    async forgetSession(sessionId) {
      const api = projects.api();
      const choices = async (): Promise<(vscode.QuickPickItem & { id: string })[]> =>
        (await api.sessions({ pages: 4 })).rows.map((row) => ({
          id: row.sessionId,
          label: row.title || row.sessionId,
          description: `${row.agent}, ${new Date(row.timestamp).toLocaleString()}`,
        }));
      const id =
        typeof sessionId === 'string'
          ? sessionId
          : (await vscode.window.showQuickPick(choices(), { title: 'Forget a session' }))?.id;
      if (
        !id ||
        !(await confirm(
          'Forget this session for good?',
          "NightShift erases all that it stored of it, and does not read it again. The agent's own log stays.",
          'Forget',
        ))
      )
        return;
      await api.forget(id);
      views.show({ page: 'sessions' });
    },

    async exportDatabase() {
      const target = await vscode.window.showSaveDialog({
        defaultUri: projects.current && vscode.Uri.joinPath(projects.current.uri, 'nightshift.sqlite'),
        filters: { SQLite: ['sqlite'] },
      });
      if (target) await projects.api().exportDatabase(target.fsPath);
    },

    async installCli() {
      const { path, launcher, exists, isOnPath } = await projects.api().cliPlace();
      const detail = `${exists ? `${path} exists already, and is left alone` : `This creates ${path}, a link to ${launcher}`}. New terminals in this editor get it on their PATH.`;
      if (!(await confirm('Install the nightshift command?', detail, 'Install'))) return;
      await projects.api().installCli();
      context.environmentVariableCollection.append('PATH', delimiter + dirname(launcher));
      void vscode.window.showInformationMessage(
        `Installed. ${isOnPath ? 'Try "nightshift lessons" in a terminal.' : `For other terminals, add ${dirname(path)} to your PATH.`}`,
      );
    },
  };
}
