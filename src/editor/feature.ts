import type * as vscode from 'vscode';
import type { Projects } from './projects';
import type { Views } from './views';

/** What each feature of the editor is given. */
export interface Editor {
  context: vscode.ExtensionContext;
  projects: Projects;
  views: Views;
  log: vscode.LogOutputChannel;
}
