import type { Command } from 'commander';
import { UsageError } from '../../core/errors';
import { KINDS, TIERS, type Decision, type Kind, type Tier, type TieredEntry } from '../../core/knowledge/entry';
import { counted } from '../../core/text/format';

import type { Query, Searcher } from '../../engine/knowledge/search';
import { action, done, oneOf, positiveNumber, wholeNumber, type Output } from '../action';
import { embedEverything, withSearcher } from '../embedding';
import { describeSkipped, table } from '../output';

interface Filters {
  kind?: Kind;
  tier?: Tier;
  limit?: number;
}

const entries = (): Promise<typeof import('../../engine/knowledge/entries')> => import('../../engine/knowledge/entries');
const librarian = (): Promise<typeof import('../../engine/knowledge/librarian')> => import('../../engine/knowledge/librarian');

const DECISIONS: Record<Decision, string> = {
  pin: 'put an entry first in the priors',
  unpin: 'let an entry rank by its evidence again',
  approve: 'confirm a proposed entry, so that agents are told',
  dismiss: 'stop using an entry; it stays dismissed',
  restore: 'bring back a dismissed or dropped entry',
};

export function addKnowledgeCommands(program: Command): void {
  const kb = program.command('kb').description('search and edit the knowledge base');
  const filtered = (command: Command): Command =>
    command.option('--kind <kind>', KINDS.join(', '), oneOf(KINDS)).option('--tier <tier>', TIERS.join(', '), oneOf(TIERS));

  filtered(kb.command('search [query...]').description('search both tiers by keyword and meaning'))
    .option('--limit <n>', 'how many results', wholeNumber, 10)
    .option('--stdin', 'read a query a line, and print a JSON line for each')
    // A query may well start with a dash, as "--no-verify" does.
    .allowUnknownOption()
    .addHelpText('after', '\nExample:\n  nightshift kb search "tests fail in a fresh clone" --kind failure')
    .action(
      action<Filters & { stdin?: boolean }>(({ project, args, options: { stdin, limit, kind, tier } }) => {
        if (!stdin && args.length === 0) throw new UsageError('Give a query, or --stdin.');
        const query = { text: args.join(' '), limit, kind, tier };
        return withSearcher(project, { resident: stdin }, (searcher) =>
          stdin ? searchEachLine(searcher, query) : search(searcher, query),
        );
      }),
    );

  filtered(kb.command('list').description('list recent entries'))
    .option('--limit <n>', 'how many entries (default: 50, or all with --json)', wholeNumber)
    .option('--all', 'include dismissed, retired and dropped ones')
    .action(
      action<Filters & { all?: boolean }>(async ({ project, options }) => {
        const found = (await entries()).listEntries(project, options).slice(0, options.limit ?? (options.json ? undefined : 50));
        return { json: found, text: () => entryTable(found, 'The knowledge base is empty.') };
      }),
    );

  kb.command('stats')
    .description('show size, count and query latency')
    .action(
      action(({ project }) =>
        withSearcher(project, { resident: true }, async (searcher) => {
          await searcher.warmUp();
          const { ms, model } = await searcher.search({ text: 'tests fail after the build' });
          const stats = {
            entries: searcher.entries.length,
            bytes: (await entries()).knowledgeBytes(project),
            queryMs: ms,
            model,
          };
          return {
            json: stats,
            text: `${counted(stats.entries, 'entry', 'entries')}, ${(stats.bytes / 1e6).toFixed(2)} MB, ${ms.toFixed(1)} ms a query, ${model ?? 'keyword search only'}.`,
          };
        }),
      ),
    );

  filtered(kb.command('add <text...>').description('add a lesson in your own words')).action(
    action<Filters>(async ({ project, args, options }) => {
      const entry = await (await entries()).addEntry(project, args.join(' '), options.kind, options.tier);
      await embedEverything(project);
      return done(`Added ${entry.id}.`, entry);
    }),
  );

  kb.command('edit <id> <text...>')
    .description("replace an entry's text")
    .action(
      action(
        async ({ project, args: [id = '', ...text] }) => (
          await (await entries()).editEntry(project, id, text.join(' ')),
          done('Edited.')
        ),
      ),
    );
  for (const [decision, description] of Object.entries(DECISIONS) as [Decision, string][]) {
    kb.command(`${decision} <id>`)
      .description(description)
      .action(
        action(async ({ project, args: [id = ''] }) => (await (await entries()).decide(project, id, decision), done('Done.'))),
      );
  }
  kb.command('forget <id>')
    .description('erase an entry; a mined one is dismissed')
    .action(
      action(async ({ project, args: [id = ''] }) => (await (await entries()).forgetEntry(project, id), done('Forgotten.'))),
    );

  kb.command('import <file>')
    .description('import JSON Lines of {id?, text, kind?}; keeps ids and merges nothing')
    .option('--tier <tier>', TIERS.join(', '), oneOf(TIERS))
    .option('--no-embed', 'leave the embeddings for later')
    .action(
      action<{ tier?: Tier; embed: boolean }>(async ({ project, args: [file = ''], options }) => {
        const result = await (await entries()).importEntries(project, file, options.tier);
        if (options.embed) await embedEverything(project);
        return done(`Imported ${counted(result.imported, 'entry', 'entries')}.${describeSkipped(result.skipped)}`, result);
      }),
    );

  filtered(kb.command('export').description('print the entries as JSON Lines, or with --json as an array')).action(
    action<Filters>(async ({ project, options }) => {
      const found = (await entries())
        .listEntries(project, options)
        .reverse()
        .map(({ id, text, kind, tier, status, updatedAt }) => ({ id, text, kind, tier, status, updatedAt }));
      return { json: found, text: () => found.map((entry) => JSON.stringify(entry)).join('\n') };
    }),
  );

  kb.command('consolidate')
    .description('have the librarian merge duplicates, drop the vague and compact the index')
    .option('--model', 'let Haiku, through your Claude Code, judge the doubtful pairs')
    .option('--budget <usd>', 'the most that --model may spend', positiveNumber, 0.05)
    .action(
      action<{ model?: boolean; budget: number }>(async ({ project, options }) => {
        const ask = options.model
          ? (await import('../../engine/knowledge/cheap-model')).askThroughCli(project, options.budget)
          : undefined;
        const actions = await withSearcher(project, {}, async (searcher) => {
          const taken = await (await librarian()).tidy(project, { scope: 'everything', searcher, ask });
          await searcher.prepare();
          return taken;
        });
        return describeActions(actions, 'Nothing to tidy.');
      }),
    );
  kb.command('log')
    .description('show what the librarian has done')
    .action(
      action(async ({ project }) =>
        describeActions((await librarian()).librarianLog(project), 'The librarian has done nothing yet.'),
      ),
    );
  kb.command('undo')
    .description("reverse the librarian's latest pass")
    .action(action(async ({ project }) => describeActions(await (await librarian()).undoTidying(project), '', 'Undone:\n')));
}

function entryTable(found: TieredEntry[], whenEmpty: string): string {
  return table(
    ['Id', 'Kind', 'Tier', 'Text'],
    found.map(({ id, kind, tier, text, status }) => [
      id,
      kind,
      tier,
      `${status === 'active' ? '' : `(${status === 'proposed' ? 'unconfirmed' : status}) `}${text.slice(0, 500)}`,
    ]),
    whenEmpty,
  );
}

async function search(searcher: Searcher, query: Query): Promise<Output> {
  const { results, ...rest } = await searcher.search(query);
  return {
    json: {
      results: results.map(({ id, text, kind, tier, score, status }) => ({ id, text, kind, tier, score, status })),
      ...rest,
    },
    text: () => entryTable(results, query.text.trim() ? 'Nothing matches.' : 'The query is empty.'),
  };
}

async function searchEachLine(searcher: Searcher, query: Query): Promise<undefined> {
  await searcher.warmUp();
  for await (const text of (await import('node:readline')).createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    process.stdout.write(`${JSON.stringify((await search(searcher, { ...query, text })).json)}\n`);
  }
  return undefined;
}

function describeActions(actions: { action: string; reason: string; at: string }[], whenEmpty: string, heading = ''): Output {
  const count = (name: string): number => actions.filter((one) => one.action === name).length;
  const json = { merged: count('merge'), dropped: count('drop'), promoted: count('promote'), actions };
  return {
    json,
    text:
      heading +
      table(
        ['When', 'Action', 'Reason'],
        actions.map((one) => [one.at.slice(0, 16).replace('T', ' '), one.action, one.reason]),
        whenEmpty,
      ),
  };
}
