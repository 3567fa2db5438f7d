import * as vscode from 'vscode';
import type { Editor } from '../feature';
import { confirm, showReport, type Handlers } from './prompts';

export function teamCommands({ context, projects, views }: Editor): Handlers {
  const reviewRun = async (): Promise<void> =>
    showReport('SIS team run.diff', (await projects.api().runDiff()) || 'The run changed nothing.');
  return {
    reviewRun,
    stopRun: () => projects.api().stopRun(),

    async runTask() {
      const api = projects.api();
      const task = await vscode.window.showInputBox({
        title: 'Run Task with a Team (1/2)',
        prompt: 'What should the team do?',
        ignoreFocusOut: true,
      });
      if (!task) return;
      const prompt = 'A command that prepares a fresh checkout, such as "npm ci". Leave it empty for none.';
      const setup = await vscode.window.showInputBox({
        title: 'Run Task with a Team (2/2)',
        prompt,
        value: context.workspaceState.get('setup'),
        ignoreFocusOut: true,
      });
      if (setup === undefined) return;
      await context.workspaceState.update('setup', setup);
      const { plan, description } = await api.planRun(task, setup || undefined);
      if (!(await confirm('Start this team run?', description.replace(/: +/g, ': '), 'Start'))) return;
      views.show({ page: 'teams' });
      const { state, branch } = await api.run(plan);
      const message = state === 'delivered' ? 'The team has delivered.' : 'The team run ended early; the Teams page says why.';
      if (await vscode.window.showInformationMessage(message, ...(branch ? ['Review the diff'] : []))) await reviewRun();
    },

    async injectNote() {
      const text = await vscode.window.showInputBox({
        title: 'Send a Note to the Team',
        prompt: 'It reaches the nodes that have yet to start',
      });
      if (text) await projects.api().inject(text);
    },
  };
}
