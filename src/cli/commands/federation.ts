import type { Command } from 'commander';
import { counted } from '../../core/text/format';
import { action, done } from '../action';
import { confirm, describeSkipped, print, styled, table } from '../output';

const team = (): Promise<typeof import('../../engine/federation/team')> => import('../../engine/federation/team');
const curate = (): Promise<typeof import('../../engine/federation/curate')> => import('../../engine/federation/curate');
const move = (): Promise<typeof import('../../engine/federation/move')> => import('../../engine/federation/move');

export function addFederationCommands(program: Command): void {
  const global = program.command('global').description('see and move what holds across your projects');
  global
    .command('list', { isDefault: true })
    .description('list your projects, and what is global and why')
    .action(
      action(async ({ project }) => {
        const overview = (await import('../../engine/federation/overview')).federationOverview(project);
        const sections = [
          table(
            ['Project', 'Part'],
            overview.projects.map(({ path, note }) => [path, note]),
            'No projects yet.',
          ),
          table(
            ['Id', 'Why it is global', 'Pattern or lesson'],
            [...overview.patterns, ...overview.lessons].map(({ id, reason, text, isDemoted }) => [
              id,
              isDemoted ? 'Demoted by you.' : reason,
              text,
            ]),
            'Nothing is global yet: that takes three projects that agree.',
          ),
        ];
        return { json: overview, text: sections.join('\n\n') };
      }),
    );
  global
    .command('promote <id>')
    .description('make a lesson global')
    .action(action(async ({ project, args: [id = ''] }) => (await (await curate()).promote(project, id), done('Promoted.'))));
  global
    .command('demote <id>')
    .description('take a lesson or pattern out of the global set')
    .action(action(async ({ project, args: [id = ''] }) => (await (await curate()).demote(project, id), done('Demoted.'))));
  global
    .command('export')
    .description('print the global tier, to move it to another machine')
    .action(
      action(async ({ project }) => {
        const archive = (await move()).exportGlobalTier(project);
        return { json: archive, text: JSON.stringify(archive) };
      }),
    );
  global
    .command('import <file>')
    .description("add another machine's global tier")
    .action(
      action(async ({ project, args: [file = ''] }) => {
        const result = await (await move()).importGlobalTier(project, file);
        return done(
          `Imported ${counted(result.entries, 'entry', 'entries')} and the evidence of ${counted(result.projects, 'project')}.`,
          result,
        );
      }),
    );

  program
    .command('share <id>')
    .description('put a lesson in a tracked folder, for your team')
    .option('--yes', 'share without asking')
    .action(
      action<{ yes?: boolean }>(async ({ project, args: [id = ''], options }) => {
        const { sharedWording, shareLesson } = await team();
        const { text, personal } = sharedWording(project, id);
        if (!options.json) print(`${text}${personal ? '\n\nThis may be a quirk of your machine alone.' : ''}\n`);
        if (!options.yes && !(await confirm('Share this text?')))
          return done('Nothing was written. Add --yes to share this text.', { shared: false, text });
        const path = await shareLesson(project, id);
        return done(`Wrote ${path}. Commit it to share it.`, { shared: true, text, path });
      }),
    );

  const shared = program.command('shared').description('review the lessons that your team shared');
  shared
    .command('list', { isDefault: true })
    .description('show each as a diff against what you approved')
    .action(
      action(async ({ project }) => {
        const { lessons, skipped } = (await team()).teamLessons(project);
        const blocks = lessons.map(({ ref, state, text, previous, warning }) =>
          [
            styled('bold', `${ref} (${state})`),
            state === 'pending' && previous && styled('red', `- ${previous}`),
            state === 'pending' ? styled('green', `+ ${text}`) : `  ${text}`,
            warning,
          ]
            .filter(Boolean)
            .join('\n'),
        );
        return { json: { lessons, skipped }, text: (blocks.join('\n\n') || 'No team lessons.') + describeSkipped(skipped) };
      }),
    );
  for (const [name, approved] of [
    ['approve', true],
    ['reject', false],
  ] as const) {
    shared
      .command(`${name} <ref>`)
      .description(approved ? 'let agents be told this wording' : 'keep this wording from agents')
      .action(
        action(
          async ({ project, args: [ref = ''] }) => (
            await (await team()).decideOnTeamLesson(project, ref, approved),
            done(approved ? 'Approved.' : 'Rejected.')
          ),
        ),
      );
  }
}
