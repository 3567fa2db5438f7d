import * as vscode from 'vscode';
import type { Status } from '../protocol/views';
import { ARROWS, COMPONENTS, counted, type Component } from '../protocol/vocabulary';
import type { Editor } from './feature';

const LINKS = {
  showInsights: 'Open insights',
  extractPatterns: 'Extract patterns',
  connectAgents: 'Connect agents',
  doctor: 'Doctor',
};

export function showStatus({ projects }: Editor): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem('score', vscode.StatusBarAlignment.Left);
  item.name = 'NightShift SIS';
  item.command = 'nightshift.showInsights';
  let latest = 0;

  async function update(): Promise<void> {
    const turn = ++latest;
    const status = await projects
      .api()
      .status()
      .catch((error: Error) => error);
    if (turn !== latest) return;
    item.text = status instanceof Error ? `$(${vscode.workspace.isTrusted ? 'warning' : 'shield'}) SIS` : textOf(status);
    item.tooltip = status instanceof Error ? status.message : tooltipOf(status);
    if (vscode.workspace.workspaceFolders?.length) item.show();
    else item.hide();
  }

  return [item, projects.onChange(() => void update())];
}

function textOf({ store, busy, error, summary: { latest, trend }, live, terminalAgent, formatWarning }: Status): string {
  if (store === 'foreign') return '$(shield) SIS: approve store';
  const running = live?.agent ?? terminalAgent;
  const icon =
    error || formatWarning
      ? 'warning'
      : live?.stuck
        ? 'debug-restart'
        : busy
          ? 'sync~spin'
          : running
            ? 'record'
            : latest?.score.diagnosis
              ? 'flag'
              : 'pulse';
  const score = live?.score ?? latest?.score.value;
  const figure = score === undefined ? (busy || running ? '' : ': no sessions') : ` ${score}/100 ${ARROWS[trend]}`;
  return `$(${icon}) SIS${figure}${running ? ` · ${running.replace(/[^\w-]/g, '')} ${live?.stuck ? 'may be stuck' : 'live'}` : ''}`;
}

/** Whatever may come from a log goes in through `appendText`, which escapes it. Only our own links can run commands. */
function tooltipOf({
  name,
  store,
  busy,
  error,
  line,
  summary,
  live,
  formatWarning,
  pendingTeamLessons,
}: Status): vscode.MarkdownString {
  const tooltip = new vscode.MarkdownString();
  const paragraph = (text: string | false | undefined): void => void (text && tooltip.appendText(text).appendMarkdown('\n\n'));
  const { components, diagnosis } = summary.latest?.score ?? {};
  tooltip.appendMarkdown('**').appendText(name).appendMarkdown('**\n\n');
  paragraph(
    store === 'foreign'
      ? 'Its .nightshift folder was not created on this machine, so it is not used until you approve it.'
      : line,
  );
  if (components) {
    const points = (component: Component): string =>
      components[component] === null ? 'no evidence' : `${Math.round(components[component])} of ${COMPONENTS[component].points}`;
    const rows = (Object.keys(COMPONENTS) as Component[]).map(
      (component) => `| ${COMPONENTS[component].label} | ${points(component)} |`,
    );
    tooltip.appendMarkdown(`| Latest session | Points |\n| :-- | --: |\n${rows.join('\n')}\n\n`);
  }
  paragraph(diagnosis && `${diagnosis.did} ${diagnosis.better}`);
  paragraph(live && `Running now, ${counted(live.turns, 'call')} so far; its score is provisional. ${live.stuck ?? ''}`);
  paragraph(
    summary.sessions > 0 &&
      `${counted(summary.sessions, 'session')} read, ${counted(summary.repeatedCalls, 'call')} spent on repeated mistakes.`,
  );
  paragraph(pendingTeamLessons > 0 && `${counted(pendingTeamLessons, 'team lesson')} waiting for your review.`);
  for (const text of [busy && `${busy}…`, error, formatWarning]) paragraph(text);
  tooltip.appendMarkdown(
    Object.entries(LINKS)
      .map(([command, label]) => `[${label}](command:nightshift.${command})`)
      .join(' · '),
  );
  tooltip.isTrusted = { enabledCommands: Object.keys(LINKS).map((command) => `nightshift.${command}`) };
  return tooltip;
}
