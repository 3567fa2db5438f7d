import { createBirpc, type BirpcReturn } from 'birpc';
import * as vscode from 'vscode';
import { VIEW_COMMANDS, VIEW_METHODS, type HostCalls, type Route, type ViewEvents } from '../protocol/api';
import type { Projects } from './projects';

const PANEL = 'nightshift.insights';
const SIDEBAR = 'nightshift.search';

type Page = BirpcReturn<ViewEvents, HostCalls>;

/** The insights panel and the search sidebar. Both only relay typed calls between their page and the worker. */
export class Views implements vscode.Disposable {
  private readonly pages = new Set<Page>();
  private readonly subscriptions: vscode.Disposable[];
  private panel?: { view: vscode.WebviewPanel; page: Page };
  private awaitedRoute?: Route;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly projects: Projects,
  ) {
    this.subscriptions = [
      projects.onChange(() => this.pages.forEach((page) => void page.refresh())),
      vscode.window.registerWebviewViewProvider(SIDEBAR, { resolveWebviewView: (view) => void this.load(view, 'search') }),
      vscode.window.registerWebviewPanelSerializer(PANEL, { deserializeWebviewPanel: async (view) => this.adopt(view) }),
    ];
  }

  show(route: Route = { page: 'overview' }): void {
    // A hidden page is destroyed, and asks for its route when it has loaded again.
    if (this.panel?.view.visible) void this.panel.page.navigate(route);
    else this.awaitedRoute = route;
    if (this.panel) this.panel.view.reveal();
    else
      this.adopt(vscode.window.createWebviewPanel(PANEL, 'SIS Insights', vscode.ViewColumn.Active, { enableFindWidget: true }));
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private adopt(view: vscode.WebviewPanel): void {
    view.iconPath = vscode.Uri.joinPath(this.context.extensionUri, 'media', 'icon.png');
    this.panel = { view, page: this.load(view, 'insights') };
    view.onDidDispose(() => (this.panel = undefined));
  }

  private load({ webview, onDidDispose }: vscode.WebviewPanel | vscode.WebviewView, name: 'insights' | 'search'): Page {
    const assets = vscode.Uri.joinPath(this.context.extensionUri, 'dist', 'webview');
    const asset = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, file)).toString();
    const calls: HostCalls = {
      call: async (method, args) =>
        VIEW_METHODS.includes(method) ? this.projects.call(method, args) : { error: 'Not allowed.' },
      command: (command, argument) =>
        void (VIEW_COMMANDS.includes(command) && vscode.commands.executeCommand(`nightshift.${command}`, argument)),
      ready: () => {
        const route = this.awaitedRoute;
        if (name === 'insights') this.awaitedRoute = undefined;
        return route;
      },
    };
    const page = createBirpc<ViewEvents, HostCalls>(calls, {
      post: (message) => void webview.postMessage(message),
      on: (receive) => webview.onDidReceiveMessage(receive),
      eventNames: ['refresh', 'navigate'],
    });
    this.pages.add(page);
    onDidDispose(() => this.pages.delete(page));
    webview.options = { enableScripts: true, localResourceRoots: [assets] };
    webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}; font-src ${webview.cspSource}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>NightShift SIS</title>
    <link rel="stylesheet" href="${asset(`${name}.css`)}">
  </head>
  <body><script src="${asset(`${name}.js`)}"></script></body>
</html>`;
    return page;
  }
}
