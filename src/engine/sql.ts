import initSqlJs, { type Database, type SqlValue } from 'sql.js';
import { messageOf, UserError } from '../core/errors';
import type { Step } from '../core/trajectory/types';
import type { Project } from '../storage/project';
import { readTrajectory } from '../storage/trajectories';
import { digestsOf, patternsOf } from './analysis';
import { visibleEntries } from './knowledge/visible';
import { episodesOf } from './teams/episodes';

type Cell = SqlValue | boolean | undefined;
type Insert = (...cells: Cell[]) => void;

const MOST_ROWS = 1_000_000;

/** Each table's columns, and how to fill it. docs/storage.md describes them. */
export const TABLES: Record<string, [columns: string, fill: (project: Project, insert: Insert) => void | Promise<void>]> = {
  sessions: [
    'id, agent, model, started_at, ended_at, domain, outcome, title, turns, failures, wasted_calls, score, input_tokens, output_tokens, cached_tokens, cost_usd',
    async (project, insert) => {
      for (const one of await digestsOf(project)) {
        const described = [one.sessionId, one.agent, one.model, one.timestamp, one.endedAt, one.domain, one.outcome, one.title];
        const spent = [one.usage?.input, one.usage?.output, one.usage?.cached, one.costUsd];
        insert(...described, one.turns, one.failures, one.wasted, one.score?.value, ...spent);
      }
    },
  ],
  steps: [
    'session_id, position, tool, input, output, is_error, exit_code',
    async (project, insert) => {
      for (const { sessionId } of await digestsOf(project)) {
        const { steps = [], toolChain = [] } = readTrajectory(project.store, sessionId) ?? {};
        const known: Partial<Step>[] = steps.length > 0 ? steps : toolChain.map((tool) => ({ tool }));
        for (const [position, step] of known.entries())
          insert(sessionId, position, step.tool, step.input, step.output, step.isError ?? false, step.exitCode);
      }
    },
  ],
  patterns: [
    'domain, chain, occurrences, sessions, success_rate, evidence, effect',
    async (project, insert) => {
      for (const one of await patternsOf(project))
        insert(one.domain, one.chain.join(' '), one.occurrences, one.sessions, one.successRate, one.evidence, one.effect);
    },
  ],
  entries: [
    'id, tier, kind, origin, status, text, sessions, wasted_calls',
    (project, insert) => {
      for (const one of visibleEntries(project))
        insert(one.id, one.tier, one.kind, one.origin, one.status, one.text, one.sessions, one.wastedCalls);
    },
  ],
  episodes: [
    'run_id, problem_type, pattern_used, cost_usd, quality_score, attempts, investor_signal',
    async (project, insert) => {
      for (const one of await episodesOf(project))
        insert(
          one.run_id,
          one.problem_type,
          one.pattern_used,
          one.cost_usd,
          one.quality_score,
          one.attempts,
          one.investor_signal,
        );
    },
  ],
};

/** A copy in memory. Only the tables that `isNeeded` picks are filled, since loading every step is slow. */
async function withCopy<Result>(
  project: Project,
  isNeeded: (table: string) => boolean,
  use: (database: Database) => Result,
): Promise<Result> {
  const database = new (await initSqlJs()).Database();
  try {
    database.run('BEGIN');
    for (const [name, [columns, fill]] of Object.entries(TABLES)) {
      database.run(`CREATE TABLE ${name} (${columns})`);
      const statement = database.prepare(`INSERT INTO ${name} VALUES (${columns.replace(/\w+/g, '?')})`);
      if (isNeeded(name))
        await fill(project, (...cells) =>
          statement.run(cells.map((cell) => (typeof cell === 'boolean' ? Number(cell) : (cell ?? null)))),
        );
      statement.free();
    }
    database.run('COMMIT; PRAGMA query_only = ON');
    return use(database);
  } finally {
    database.close();
  }
}

export function runQuery(project: Project, query: string): Promise<Record<string, SqlValue>[]> {
  return withCopy(
    project,
    (table) => query.toLowerCase().includes(table),
    (database) => {
      const rows: Record<string, SqlValue>[] = [];
      try {
        for (const statement of database.iterateStatements(query)) {
          if (/^\s*(?:attach|vacuum|pragma\s+query_only)/i.test(statement.getSQL())) throw new Error('only queries are allowed');
          while (statement.step())
            if (rows.push(statement.getAsObject()) > MOST_ROWS)
              throw new Error(`the result is over the limit of ${MOST_ROWS} rows`);
        }
      } catch (error) {
        throw new UserError(
          `The query failed: ${messageOf(error)}. The tables are read-only: ${Object.keys(TABLES).join(', ')}.`,
        );
      }
      return rows;
    },
  );
}

export function exportDatabase(project: Project): Promise<Uint8Array> {
  return withCopy(
    project,
    () => true,
    (database) => database.export(),
  );
}
