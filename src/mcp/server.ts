import { randomUUID } from 'node:crypto';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { version } from '../../package.json';
import { asPlainLine } from '../core/briefing/priors';
import { KINDS, TIERS, type TieredEntry } from '../core/knowledge/entry';
import { counted } from '../core/text/format';
import { summaryOf } from '../engine/analysis';
import { answerHook } from '../engine/hook';
import { Searcher } from '../engine/knowledge/search';
import { predict } from '../engine/predict';
import { priorsOf } from '../engine/priors';
import type { Project } from '../engine/project';
import { ADDS_A_RECORD, READ_ONLY, replying } from './reply';
import { addTeamTools } from './team-tools';

const INSTRUCTIONS =
  'NightShift knows what has failed and worked in this project. Use predict when a command fails, search before unfamiliar work, and remember for a fact that the next session will need.';

export function createServer(project: Project): McpServer {
  const server = new McpServer({ name: 'nightshift', version }, { instructions: INSTRUCTIONS });
  const searcher = new Searcher(project, true);
  // An agent starts one server a session, so this tells sessions apart where the agent gives no id.
  const sessionId = project.env.CLAUDE_CODE_SESSION_ID ?? randomUUID();

  server.registerTool(
    'search',
    {
      description: "Search this project's lessons and knowledge by keyword and meaning.",
      inputSchema: {
        query: z.string(),
        limit: z.number().int().min(1).max(50).optional(),
        kind: z.enum(KINDS).optional(),
        tier: z.enum(TIERS).optional(),
      },
      annotations: READ_ONLY,
    },
    replying(async ({ query, limit = 5, kind, tier }) => {
      await searcher.prepare({ download: false, mostToEmbed: 200 });
      const { results, note } = await searcher.search({ text: query, limit, kind, tier });
      return [listEntries(results) || 'Nothing matches. Try other words.', note].filter(Boolean).join('\n');
    }),
  );

  server.registerTool(
    'predict',
    {
      description: 'Known risks of a command or path, and the known fix for an error. Give at least one of the three.',
      inputSchema: { command: z.string().optional(), file: z.string().optional(), error: z.string().optional() },
      annotations: READ_ONLY,
    },
    replying((question) => listEntries(predict(project, question)) || 'Nothing is known about this.'),
  );

  server.registerTool(
    'remember',
    {
      description:
        'Note one specific, checkable fact for later sessions. It stays unconfirmed until evidence or the user confirms it.',
      inputSchema: { text: z.string().max(1000), kind: z.enum(['skill', 'failure', 'fact']).optional() },
      annotations: ADDS_A_RECORD,
    },
    replying(async ({ text, kind = 'fact' }) => {
      const { id, status } = await (await import('../engine/knowledge/entries')).remember(project, text, kind, sessionId);
      return status === 'proposed' ? `Stored as ${id}, unconfirmed.` : `Already known as ${id} (${status}).`;
    }),
  );

  server.registerTool(
    'priors',
    { description: 'The best lessons and the working commands of this project.', annotations: READ_ONLY },
    replying(async () => priorsOf(project, await summaryOf(project)).text || 'Nothing has been learned here yet.'),
  );

  server.registerTool(
    'hook',
    {
      description: "Used by NightShift's own hooks. Do not call it.",
      inputSchema: z.looseObject({ agent: z.string() }),
      annotations: READ_ONLY,
    },
    replying((input) => answerHook({ agent: input.agent, input })),
  );

  addTeamTools(server, project);
  return server;
}

function listEntries(entries: TieredEntry[]): string {
  const labels = ({ id, kind, tier, status, sessions }: TieredEntry): string =>
    [id, kind, tier, status !== 'active' && 'unconfirmed', sessions && counted(sessions, 'session')].filter(Boolean).join(', ');
  return entries.map((entry) => `- ${asPlainLine(entry.text, 2000)} (${asPlainLine(labels(entry))})`).join('\n');
}
