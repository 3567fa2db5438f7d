import type { Command } from 'commander';
import type { Preview, Wish } from '../../protocol/reports';
import type { Project } from '../../engine/project';
import { action, type Output } from '../action';
import { confirm, print, styled, table } from '../output';

const connections = (): Promise<typeof import('../../engine/connect')> => import('../../engine/connect');

export function addAgentCommands(program: Command): void {
  program
    .command('connect [agent...]')
    .description('install priors, hooks and MCP for claude, codex, copilot, gemini or cursor')
    .option('--shared', "put the priors in the team's CLAUDE.md or AGENTS.md")
    .option('--yes', 'apply without asking')
    .addHelpText('after', '\nWith no agent, lists the agents that were detected.\n\nExample:\n  nightshift connect claude codex')
    .action(
      action<{ shared?: boolean; yes?: boolean }>(async ({ project, args, options }) => {
        const { agentStates, parseAgent } = await connections();
        if (args.length > 0)
          return connect(
            project,
            Object.fromEntries(args.map((name) => [parseAgent(name), options.shared ? 'shared' : 'personal'])),
            options,
          );
        const states = agentStates(project);
        return {
          json: states,
          text: table(
            ['Agent', 'Detected', 'Connected'],
            states.map(({ agent, detected, connected }) => [agent, detected ? 'yes' : 'no', connected ?? 'no']),
          ),
        };
      }),
    );

  program
    .command('disconnect <agent...>')
    .description('remove what connect installed, and nothing else')
    .option('--yes', 'accepted for symmetry with connect; disconnect never asks')
    .action(
      action(async ({ project, args }) => {
        const { applyConnection, parseAgent } = await connections();
        const { files } = await applyConnection(project, Object.fromEntries(args.map((name) => [parseAgent(name), null])));
        return {
          json: { applied: true, files },
          text:
            files.length > 0 ? `Disconnected. Restored: ${files.map(({ path }) => path).join(', ')}` : 'Nothing was connected.',
        };
      }),
    );

  // main.ts sends these two to their own bundles; they are listed here for --help.
  program.command('hook <agent> [event]').description('answer a hook call (agents run this; it always exits 0)');
  program
    .command('mcp')
    .description('serve search, predictions, memory and teams over MCP (agents run this)')
    .action(() => void import('node:module').then(({ createRequire }) => createRequire(__filename)('./mcp.js') as unknown));
}

async function connect(project: Project, wish: Wish, { yes, json }: { yes?: boolean; json?: boolean }): Promise<Output> {
  const { previewConnection, applyConnection } = await connections();
  await (await import('../../engine/analysis')).summaryOf(project);
  const preview = previewConnection(project, wish);
  if (!json) print(describePreview(preview));
  const applied = Boolean(yes) || (!json && (await confirm('Apply these changes?')));
  if (applied) await applyConnection(project, wish, yes ? undefined : preview.id);
  return {
    json: { applied, ...preview },
    text: applied ? ['Connected.', ...preview.notes].join('\n') : 'Nothing was written. Add --yes to apply this.',
  };
}

function describePreview({ files, tokens }: Preview): string {
  const coloured = (line: string): string =>
    line.startsWith('+') ? styled('green', line) : line.startsWith('-') ? styled('red', line) : line;
  return [
    ...files.flatMap(({ diff }) => diff.split('\n').map(coloured)),
    `The priors add about ${tokens} tokens to each session.`,
  ].join('\n');
}
