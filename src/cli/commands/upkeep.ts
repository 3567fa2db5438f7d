import { writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { hasCode, UsageError, UserError } from '../../core/errors';
import { parseSetting } from '../../core/settings';
import { counted } from '../../core/text/format';
import type { ForgetQuery } from '../../engine/session-records';
import { storeState } from '../../engine/project';
import { action, collect, done } from '../action';
import { confirm, table } from '../output';

const records = (): Promise<typeof import('../../engine/session-records')> => import('../../engine/session-records');

export function addUpkeepCommands(program: Command): void {
  program
    .command('doctor')
    .description('show where logs were looked for, and what was found, skipped and why')
    .action(
      action(async ({ project }) => {
        const { diagnose, describeDiagnosis } = await import('../../engine/doctor');
        const report = await diagnose(project);
        return { json: report, text: describeDiagnosis(report) };
      }),
    );

  program
    .command('sql [query]')
    .description('run a read-only query on sessions, steps, patterns, entries and episodes')
    .option('--export <file>', 'write all tables to a new SQLite file')
    .addHelpText('after', '\nExample:\n  nightshift sql "select tool, count(*) from steps where is_error group by tool"')
    .action(
      action<{ export?: string }>(async ({ project, args: [query], options }) => {
        const { runQuery, exportDatabase } = await import('../../engine/sql');
        if (options.export) return done(`Wrote ${writeNew(options.export, await exportDatabase(project))}.`);
        if (!query?.trim()) throw new UsageError('Give a query, or --export.');
        const rows = await runQuery(project, query);
        return {
          json: rows,
          text: () =>
            table(
              Object.keys(rows[0] ?? {}),
              rows.map((row) => Object.values(row).map((cell) => (cell === null ? null : String(cell)))),
              'No rows.',
            ),
        };
      }),
    );

  program
    .command('forget [id...]')
    .description('erase sessions for good; learn does not bring them back')
    .option('--session <id>', 'the same as naming the id (repeatable)', collect)
    .option('--before <date>', 'sessions that began before this')
    .option('--after <date>', 'sessions that began at or after this')
    .option('--text <text>', 'sessions that hold this text')
    .option('--all', 'every session')
    .option('--yes', 'do not ask on a terminal')
    .action(
      action<ForgetQuery & { session?: string[]; yes?: boolean }>(async ({ project, args, options }) => {
        const { sessionsMatching, forgetSessions } = await records();
        const ids = await sessionsMatching(project, { ...options, sessions: [...args, ...(options.session ?? [])] });
        const isWanted =
          ids.length === 0 ||
          options.yes ||
          !process.stdin.isTTY ||
          (await confirm(`Erase ${counted(ids.length, 'session')} for good?`));
        if (isWanted) await forgetSessions(project, ids);
        const forgotten = isWanted ? ids : [];
        return done(`Forgot ${counted(forgotten.length, 'session')}.`, { forgotten: forgotten.length, sessions: forgotten });
      }),
    );

  program
    .command('config [name] [value]')
    .description('show the settings, or set one')
    .option('--global', 'set it for all your projects')
    .action(
      action<{ global?: boolean }>(async ({ project, args: [name, value], options }) => {
        const { readSettings, changeSettings } = await import('../../engine/settings');
        if (name !== undefined && value !== undefined)
          await changeSettings(project, parseSetting(name, value), options.global ? 'global' : 'project');
        const settings = Object.entries(readSettings(project)).filter(([key]) => name === undefined || key === name);
        if (settings.length === 0) parseSetting(name ?? '', '');
        return {
          json: Object.fromEntries(settings),
          text: table(
            ['Setting', 'Value'],
            settings.map(([key, own]) => [key, JSON.stringify(own)]),
          ),
        };
      }),
    );

  program
    .command('approve')
    .description('start using a .nightshift folder that came from elsewhere')
    .option('--yes', 'do not ask')
    .action(
      action<{ yes?: boolean }>(async ({ project, options }) => {
        if (storeState(project) !== 'foreign') return done('There is nothing to approve.');
        const question = `Text in ${project.store.root} will reach your agents. Do you trust where it came from?`;
        if (!options.yes && !(await confirm(question))) throw new UserError(`Not approved. ${question} Then add --yes.`);
        await (await records()).approveStore(project);
        return done('Approved.');
      }),
    );
}

function writeNew(path: string, bytes: Uint8Array): string {
  try {
    writeFileSync(path, bytes, { flag: 'wx' });
    return path;
  } catch (error) {
    throw hasCode(error, 'EEXIST') ? new UserError(`${path} exists already. Name a new file.`) : error;
  }
}
