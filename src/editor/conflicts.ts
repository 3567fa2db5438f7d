import * as vscode from 'vscode';
import type { Editor } from './feature';

/** Underlines the lines of the user's instruction files that tell agents to do what keeps failing. */
export function warnAboutConflicts({ projects }: Editor): vscode.Disposable[] {
  const diagnostics = vscode.languages.createDiagnosticCollection('nightshift');

  async function update(): Promise<void> {
    const warnings = await Promise.all(
      projects.folders.map((folder) =>
        projects
          .api(folder)
          .warnings()
          .catch(() => []),
      ),
    );
    diagnostics.clear();
    diagnostics.set(
      warnings.flat().map(({ path, line, lesson }) => {
        const diagnostic = new vscode.Diagnostic(
          new vscode.Range(line, 0, line, 2000),
          `Your agents' sessions contradict this line. ${lesson}`,
          vscode.DiagnosticSeverity.Warning,
        );
        diagnostic.source = 'NightShift';
        return [vscode.Uri.file(path), [diagnostic]];
      }),
    );
  }

  return [
    diagnostics,
    projects.onChange(() => void update()),
    vscode.workspace.onDidSaveTextDocument(({ fileName }) => /\.(?:md|cursorrules)$/.test(fileName) && update()),
  ];
}
