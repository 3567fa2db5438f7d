import * as vscode from 'vscode';

export type Handlers = Record<string, (argument?: unknown) => unknown>;

const SCHEME = 'nightshift';
const reports = new Map<string, string>();
const reportChanged = new vscode.EventEmitter<vscode.Uri>();

export async function confirm(question: string, detail: string, yes: string): Promise<boolean> {
  return (await vscode.window.showInformationMessage(question, { modal: true, detail }, yes)) === yes;
}

export function reportsProvider(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: reportChanged.event,
    provideTextDocumentContent: ({ path }) => reports.get(path),
  });
}

/** Opens text in a read-only tab, which closes without a question about saving. */
export async function showReport(name: string, text: string): Promise<void> {
  const uri = vscode.Uri.from({ scheme: SCHEME, path: name });
  reports.set(name, text);
  reportChanged.fire(uri);
  await vscode.window.showTextDocument(uri);
}
