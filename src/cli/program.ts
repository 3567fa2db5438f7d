import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { addAgentCommands } from './commands/agents';
import { addFederationCommands } from './commands/federation';
import { addInsightCommands } from './commands/insights';
import { addKnowledgeCommands } from './commands/knowledge';
import { addSessionCommands } from './commands/sessions';
import { addTeamCommands } from './commands/teams';
import { addUpkeepCommands } from './commands/upkeep';

/** With `wanted`, it stops adding commands once that one is there. */
export function buildProgram(wanted?: string): Command {
  const program = new Command('nightshift')
    .description("Learns from your coding agents' sessions in this project, and tells the next one.")
    .version(version)
    .option('--json', 'print JSON')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help for usage.')
    .exitOverride()
    .addHelpText(
      'after',
      `
Examples:
  nightshift learn              read this project's sessions
  nightshift lessons            see the mistakes that keep being repeated
  nightshift connect claude     preview how Claude Code would be told`,
    );
  const groups = {
    'Sessions:': addSessionCommands,
    'Insights:': addInsightCommands,
    'Knowledge base:': addKnowledgeCommands,
    'Agents:': addAgentCommands,
    'Teams:': addTeamCommands,
    'Sharing:': addFederationCommands,
    'Upkeep:': addUpkeepCommands,
  };
  for (const [heading, add] of Object.entries(groups)) {
    if (!program.commands.some((command) => command.name() === wanted)) add(program.commandsGroup(heading));
  }
  return program;
}

/** From arguments to an exit code: 0 on success, 1 on failure, 2 on bad usage. */
export async function runCli(args: string[]): Promise<number> {
  try {
    await buildProgram(args[0]).parseAsync(args, { from: 'user' });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    const [{ explain, UsageError }, { warn }] = await Promise.all([import('../core/errors'), import('./output')]);
    warn(`nightshift: ${explain(error)}`);
    return error instanceof UsageError ? 2 : 1;
  }
}
