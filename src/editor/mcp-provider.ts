import * as vscode from 'vscode';
import type { Editor } from './feature';

/** Offers the MCP server to the editor's own agent: one for each trusted folder. Some forks lack this API. */
export function offerMcpServer({ context, projects }: Editor): vscode.Disposable[] {
  if (!vscode.lm?.registerMcpServerDefinitionProvider) return [];
  const changed = new vscode.EventEmitter<void>();
  const { version } = context.extension.packageJSON as { version: string };
  const definitionFor = ({ name, uri }: vscode.WorkspaceFolder): vscode.McpStdioServerDefinition => {
    const label = projects.folders.length > 1 ? `NightShift (${name})` : 'NightShift';
    const definition = new vscode.McpStdioServerDefinition(
      label,
      process.execPath,
      [context.asAbsolutePath('dist/cli.js'), 'mcp'],
      { ELECTRON_RUN_AS_NODE: '1' },
      version,
    );
    definition.cwd = uri;
    return definition;
  };
  return [
    vscode.lm.registerMcpServerDefinitionProvider('nightshift', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => projects.folders.map(definitionFor),
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
  ];
}
