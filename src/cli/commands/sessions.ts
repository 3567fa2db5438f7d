import type { Command } from 'commander';
import { UsageError } from '../../core/errors';
import { decodeChain } from '../../core/patterns/chains';
import { counted, shortMoment } from '../../core/text/format';
import { DOMAINS, OUTCOMES, type Correction } from '../../core/trajectory/types';
import type { LearnResult } from '../../engine/learn';
import { openProject, type Project } from '../../engine/project';
import { action, collect, done, oneOf, type Output } from '../action';
import { embedEverything } from '../embedding';
import { confirm, describeSkipped, progress, table, warn } from '../output';

const NO_SESSIONS = 'No sessions yet. Run `nightshift learn`, or `nightshift doctor` to see where logs are looked for.';

export function addSessionCommands(program: Command): void {
  program
    .command('learn')
    .description("read this project's agent logs, and update everything")
    .option('--from <path>', 'read every log under this path, whatever its agent and folder (repeatable)', collect)
    .option('--all', 'offer every project found in the logs')
    .option('--yes', 'with --all: learn them all without asking')
    .option('--no-embed', 'leave the embeddings for later')
    .action(
      action<{ from?: string[]; all?: boolean; yes?: boolean; embed: boolean }>(
        async ({ project, options: { from, all, yes, embed } }) => {
          if (all && from) throw new UsageError('--all and --from do not go together.');
          if (all) return learnAll(project, yes, embed);
          return learned(
            project,
            await (await import('../../engine/learn')).learn(project, { from, onProgress: progress('Reading logs') }),
            embed,
          );
        },
      ),
    );

  program
    .command('import <file>')
    .description('import trajectories: one object, an array or JSON Lines (- for standard input)')
    .option('--no-embed', 'leave the embeddings for later')
    .action(
      action<{ embed: boolean }>(async ({ project, args: [file = ''], options }) =>
        learned(project, await (await import('../../engine/transfer')).importTrajectories(project, file), options.embed),
      ),
    );

  program
    .command('export')
    .description('print all trajectories as JSON Lines, or with --json as an array')
    .action(
      action(async ({ project, options }) => {
        let count = 0;
        for await (const entry of (await import('../../engine/transfer')).exportTrajectories(project)) {
          process.stdout.write(`${options.json ? (count++ === 0 ? '[' : ',') : ''}${JSON.stringify(entry)}\n`);
        }
        if (options.json) process.stdout.write(count === 0 ? '[]\n' : ']\n');
        return undefined;
      }),
    );

  program
    .command('sessions [id]')
    .description('list the sessions, or show one step by step')
    .action(action(({ project, args: [id] }) => (id === undefined ? listSessions(project) : showSession(project, id))));

  program
    .command('correct <id>')
    .description("set a session's outcome or domain; it outlasts later readings")
    .option('--outcome <outcome>', OUTCOMES.join(', '), oneOf(OUTCOMES))
    .option('--domain <domain>', DOMAINS.join(', '), oneOf(DOMAINS))
    .action(
      action<Correction>(async ({ project, args: [id = ''], options: { outcome, domain } }) => {
        if (!outcome && !domain) throw new UsageError('Give --outcome, --domain or both.');
        await (await import('../../engine/session-records')).correctSession(project, id, { outcome, domain });
        return done('Corrected.');
      }),
    );
}

async function learned(project: Project, { sessions, added, skipped }: LearnResult, embed: boolean): Promise<Output> {
  if (embed && sessions > 0) await embedEverything(project);
  const text =
    sessions === 0
      ? 'No sessions found. `nightshift doctor` shows where logs are looked for.'
      : `${counted(sessions, 'session')}, ${added} new.`;
  return { json: { sessions, added, skipped }, text: text + describeSkipped(skipped) };
}

async function learnAll(project: Project, yes: boolean | undefined, embed: boolean): Promise<Output> {
  const [{ findAllProjects }, { learn }, { explain }] = await Promise.all([
    import('../../engine/federation/all-projects'),
    import('../../engine/learn'),
    import('../../core/errors'),
  ]);
  const { projects: found, skipped } = await findAllProjects(project);
  const projects: { path: string; logs: number; learned: boolean; sessions: number; added: number }[] = [];
  for (const { path, logs } of found) {
    try {
      const own = openProject(path);
      const result =
        yes || (await confirm(`Learn ${path} (${counted(logs, 'log')})?`))
          ? await learn(own, { onProgress: progress(path) })
          : undefined;
      if (result && embed) await embedEverything(own);
      skipped.push(...(result?.skipped ?? []));
      projects.push({ path, logs, learned: result !== undefined, sessions: result?.sessions ?? 0, added: result?.added ?? 0 });
    } catch (error) {
      skipped.push({ path, reason: explain(error) });
    }
  }
  if (!yes && !process.stdin.isTTY) warn('Nothing was learned. Add --yes to learn them all.');
  const total = (field: 'sessions' | 'added'): number => projects.reduce((sum, one) => sum + one[field], 0);
  const rows = projects.map(({ path, logs, learned: isLearned, sessions }) => [logs, isLearned ? sessions : null, path]);
  return {
    json: { sessions: total('sessions'), added: total('added'), skipped, projects },
    text: table(['Logs', 'Sessions', 'Project'], rows, 'No projects found.') + describeSkipped(skipped),
  };
}

async function listSessions(project: Project): Promise<Output> {
  const digests = await (await import('../../engine/analysis')).digestsOf(project);
  return {
    json: digests.map(
      ({
        sessionId,
        domain,
        chain,
        outcome,
        turns,
        timestamp,
        agent,
        model,
        task,
        score,
        reason,
        title,
        failures,
        wasted,
        usage,
      }) => ({
        ...{
          sessionId,
          domain,
          toolChain: decodeChain(chain),
          outcome,
          turnsToCompletion: turns,
          timestamp: shortMoment(timestamp),
          agent,
          model,
          task,
        },
        ...{
          score: score?.value ?? null,
          components: score?.components,
          diagnosis: score?.diagnosis,
          reason,
          title,
          failures,
          wastedCalls: wasted,
          usage,
        },
      }),
    ),
    text: () =>
      table(
        ['Session', 'Started', 'Agent', 'Outcome', 'Turns', 'Score', 'Request'],
        digests.map((one) => [
          one.sessionId.length === 36 ? one.sessionId.slice(0, 13) : one.sessionId,
          one.timestamp.slice(0, 16).replace('T', ' '),
          one.agent,
          one.outcome,
          one.turns,
          one.score?.value,
          one.title,
        ]),
        NO_SESSIONS,
      ),
  };
}

async function showSession(project: Project, id: string): Promise<Output> {
  const trajectory = await (await import('../../engine/session-records')).findSession(project, id);
  const { sessionId, agent, domain, outcome, reason, steps } = trajectory;
  const rows = steps.map((step, index) => [index + 1, step.tool, step.isError ? 'failed' : (step.unsettled ?? ''), step.input]);
  return {
    json: trajectory,
    text: `${sessionId} (${agent}, ${domain}): ${outcome}. ${reason}\n\n${table(['Step', 'Tool', 'Result', 'Input'], rows)}`,
  };
}
