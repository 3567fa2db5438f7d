import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { PROBLEM_TYPES } from '../core/teams/team';
import type { Project } from '../engine/project';
import { ADDS_A_RECORD, READ_ONLY, replying } from './reply';

const advised = (): Promise<typeof import('../engine/teams/advised')> => import('../engine/teams/advised');
const problem_type = z.enum(PROBLEM_TYPES);
const pattern = z.string().describe('Agent types in order, as in researcher+implementer+verifier');

/** Lets the user's own agent act as the coordinator. */
export function addTeamTools(server: McpServer, project: Project): void {
  server.registerTool(
    'propose_team',
    {
      description: 'Ask which subagents, in what order, suit a kind of problem here. Then call choose_team.',
      inputSchema: { problem_type, task: z.string().optional() },
      annotations: READ_ONLY,
    },
    replying(async (input) => JSON.stringify(await (await advised()).adviseTeam(project, input.problem_type, input.task ?? ''))),
  );

  server.registerTool(
    'choose_team',
    {
      description:
        'Accept the proposed team, or modify or override it with your own pattern. Call report_team when the work is done.',
      inputSchema: { problem_type, decision: z.enum(['accept', 'modify', 'override']), pattern: pattern.optional() },
      annotations: ADDS_A_RECORD,
    },
    replying(
      async (input) =>
        `Run the team ${await (await advised()).chooseTeam(project, input.problem_type, input.decision, input.pattern)}.`,
    ),
  );

  server.registerTool(
    'report_team',
    {
      description: "Report how a team did. The quality, 1 to 5, is checked against the session's own checks and edits.",
      inputSchema: {
        problem_type,
        pattern,
        quality: z.number().min(1).max(5).optional(),
        cost_usd: z.number().min(0).optional(),
        criteria_met: z.array(z.string()).max(20).optional(),
        criteria_unmet: z.array(z.string()).max(20).optional(),
      },
      annotations: ADDS_A_RECORD,
    },
    replying(async (input) => {
      const report = {
        problemType: input.problem_type,
        pattern: input.pattern,
        quality: input.quality,
        costUsd: input.cost_usd,
        met: input.criteria_met,
        unmet: input.criteria_unmet,
      };
      return JSON.stringify(await (await advised()).reportResult(project, report));
    }),
  );
}
