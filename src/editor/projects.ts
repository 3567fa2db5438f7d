import { sep } from 'node:path';
import * as vscode from 'vscode';
import { clientOf, type Answer, type Async, type ProjectApi } from '../protocol/api';
import { DEFAULT_SETTINGS, type Settings } from '../protocol/vocabulary';
import { askEditorModel } from './language-model';
import { WorkerProcess } from './worker-process';

const RESTART_MS = 500;

/** The workspace's folders, each a project, and the way to the engine. Nothing is read before the workspace is trusted. */
export class Projects implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly steps = new vscode.EventEmitter<number>();
  readonly onChange = this.changes.event;
  /** The share of an extraction that is done. */
  readonly onProgress = this.steps.event;
  private readonly worker: WorkerProcess;
  private readonly subscriptions: vscode.Disposable[];
  private chosen?: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.worker = new WorkerProcess({
      script: context.asAbsolutePath('dist/worker.js'),
      args: context.storageUri ? [context.storageUri.fsPath.split(`${sep}workspaceStorage${sep}`)[0] ?? ''] : [],
      events: {
        changed: () => this.changes.fire(),
        progress: (_, done, total) => this.steps.fire(done / total),
        log: (message) => log.info(message),
        askModel: askEditorModel,
      },
      onCrash: () => setTimeout(() => this.openAll(), RESTART_MS),
    });
    const { workspace, window } = vscode;
    this.subscriptions = [
      this.worker,
      workspace.onDidGrantWorkspaceTrust(() => this.openAll()),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('nightshift') && this.openAll()),
      workspace.onDidChangeWorkspaceFolders(({ removed }) => {
        for (const { uri } of removed) this.worker.close(uri.fsPath);
        this.openAll();
      }),
      window.onDidChangeActiveTextEditor((editor) => this.choose(editor && workspace.getWorkspaceFolder(editor.document.uri))),
    ];
    // Starting a process takes a few milliseconds that activation need not wait for.
    setTimeout(() => this.openAll());
  }

  get folders(): vscode.WorkspaceFolder[] {
    return vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file') : [];
  }

  /** The folder of the file last in view, or the one that the user picked. */
  get current(): vscode.WorkspaceFolder | undefined {
    return this.folders.find(({ uri }) => uri.fsPath === this.chosen) ?? this.folders[0];
  }

  choose(folder: vscode.WorkspaceFolder | undefined): void {
    if (!folder || folder.uri.fsPath === this.current?.uri.fsPath) return;
    this.chosen = folder.uri.fsPath;
    this.changes.fire();
  }

  api(folder = this.current): Async<ProjectApi> {
    return clientOf<ProjectApi>((method, args) => this.call(method, args, folder));
  }

  async call(method: keyof ProjectApi, args: unknown[], folder = this.current): Promise<Answer> {
    if (!vscode.workspace.isTrusted)
      return { error: 'NightShift reads nothing in Restricted Mode. Trust this workspace to use it.' };
    return folder
      ? this.worker.call(folder.uri.fsPath, method, args)
      : { error: 'Open a project folder to see what its agents keep getting wrong.' };
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private openAll(): void {
    for (const folder of this.folders)
      this.api(folder)
        .configure(settingsOf(folder))
        .catch((error: Error) => this.log.error(error.message));
    this.changes.fire();
  }
}

/** Only the values that the user has set, so that those from `nightshift config` hold otherwise. */
function settingsOf(folder: vscode.WorkspaceFolder): Partial<Settings> {
  const configuration = vscode.workspace.getConfiguration('nightshift', folder);
  const isSet = (name: string): boolean => {
    const { globalValue, workspaceValue, workspaceFolderValue } = configuration.inspect(name) ?? {};
    return (workspaceFolderValue ?? workspaceValue ?? globalValue) !== undefined;
  };
  return Object.fromEntries(
    Object.keys(DEFAULT_SETTINGS)
      .filter(isSet)
      .map((name) => [name, configuration.get(name)]),
  );
}
