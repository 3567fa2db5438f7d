import * as vscode from 'vscode';
import type { TerminalCommand } from '../protocol/api';
import type { Editor } from './feature';

/** The names that agents give the terminals they create. A shell that the user opens has no name of its own. */
const AGENT_TERMINAL = /^(?:Copilot|Cline|Roo(?: Code)?|Cursor)\b/i;

/** Passes shell-integration events to the worker, which decides what, if anything, is worth keeping. Output is never read. */
export function watchTerminals({ projects, log }: Editor): vscode.Disposable[] {
  const running = new Map<vscode.Terminal, { command: TerminalCommand; folder: vscode.WorkspaceFolder }>();
  let count = 0;

  function ended(terminal: vscode.Terminal, ending: Partial<TerminalCommand>): void {
    const { command, folder } = running.get(terminal) ?? {};
    running.delete(terminal);
    if (command)
      projects
        .api(folder)
        .terminalEnded({ ...command, ...ending })
        .catch((error: Error) => log.error(error.message));
  }

  return [
    vscode.window.onDidStartTerminalShellExecution(({ terminal, execution: { cwd, commandLine } }) => {
      // In a remote window the folder comes with another scheme, so paths are compared.
      const folder = projects.folders.findLast(
        ({ uri }) => !cwd || `${cwd.path}/`.toLowerCase().startsWith(`${uri.path}/`.toLowerCase()),
      );
      if (!folder) return;
      const { name = '', hideFromUser = false } = terminal.creationOptions as vscode.TerminalOptions;
      const command = { id: ++count, line: commandLine.value, isAgentsTerminal: AGENT_TERMINAL.test(name) || hideFromUser };
      ended(terminal, {});
      running.set(terminal, { command, folder });
      projects
        .api(folder)
        .terminalStarted(command)
        .catch((error: Error) => log.error(error.message));
    }),
    // The command line can have become more exact by the end.
    vscode.window.onDidEndTerminalShellExecution(({ terminal, execution, exitCode }) =>
      ended(terminal, { line: execution.commandLine.value, exitCode }),
    ),
    vscode.window.onDidCloseTerminal((terminal) => ended(terminal, {})),
  ];
}
