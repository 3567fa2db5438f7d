import { groupBy, sumBy, tally } from '../collections';
import { scopesOf, takeNotes, viewOf } from '../lessons/observe';
import type { Notes } from '../lessons/rule';
import { encodeChain } from '../patterns/chains';
import type { Score } from '../score/types';
import { clip, oneLine } from '../text/format';
import { domainOfFile } from './domain';
import { addUsage, changedProject, isSearch } from './steps';
import type { Domain, Trajectory } from './types';

type Copied =
  | 'sessionId'
  | 'agent'
  | 'model'
  | 'task'
  | 'timestamp'
  | 'endedAt'
  | 'domain'
  | 'outcome'
  | 'reason'
  | 'usage'
  | 'costUsd'
  | 'delivered'
  | 'arm';

/** What patterns, scores and lists need of a session. Digests are derived, and small enough to hold thousands. */
export interface Digest extends Pick<Trajectory, Copied> {
  title: string;
  chain: string;
  turns: number;
  /** How much of the chain the outcome may vouch for: an inferred outcome rests on the steps after that. */
  vouched: number;
  /** By step: `+` a check that passed, `-` one that failed, `.` anything else. */
  checks: string;
  failures: number;
  /** Calls lost to failures, their aftermath included. */
  wasted: number;
  unusedSearches: number;
  /** Files edited, by the domain that they belong to. Absent when only the chain is known. */
  edits?: Partial<Record<Domain, number>>;
  hadInstructions?: boolean;
  /** By the key of the lesson that would have prevented them. */
  mistakes: Record<string, { scope?: string; wasted: number }>;
  scopes: string[];
  /** The types of its subagents, in order of first use. */
  team: { agent: string; ok: boolean }[];
  /** It reported its own team through MCP, and that report is its episode. */
  reportedItself?: true;
  origin?: string;
  /** Calls lost to mistakes that an earlier session had already made. Set with the score. */
  repeated?: number;
  score?: Score;
}

export interface NotedDigest extends Digest {
  notes: Notes;
}

export function digestOf(trajectory: Trajectory): NotedDigest {
  const {
    sessionId,
    agent,
    model,
    task,
    timestamp,
    endedAt,
    domain,
    outcome,
    reason,
    costUsd,
    delivered,
    arm,
    steps,
    toolChain,
  } = trajectory;
  const view = viewOf(trajectory);
  const notes = takeNotes(view);
  const mistakes: Digest['mistakes'] = {};
  const firm = notes.sightings.filter(({ weak }) => !weak);
  for (const { key, scope, wasted } of firm) mistakes[key] = { scope, wasted: (mistakes[key]?.wasted ?? 0) + wasted };
  const explained = new Set(firm.map(({ step }) => step));
  const checks = steps.map((step, index) => {
    const isCheck = view.runs[index]?.some(({ kind }) => kind && kind !== 'format');
    return !isCheck || step.unsettled ? '.' : step.isError ? '-' : '+';
  });
  const knowsFiles = steps.length > 0 && steps.filter(changedProject).every(({ files }) => files);
  return {
    ...{ sessionId, agent, model, task, timestamp, endedAt, domain, outcome, reason, costUsd, delivered, arm },
    usage: trajectory.subagents.reduce((total, { usage }) => addUsage(total, usage), trajectory.usage),
    title: clip(oneLine(trajectory.messages[0]?.text.split('\n', 1)[0] ?? '').replace(/^#+ (?:Plan ?: )?/, ''), 100),
    chain: encodeChain(toolChain),
    turns: trajectory.turnsToCompletion,
    vouched: trajectory.inferredFrom ?? toolChain.length,
    checks: steps.length === toolChain.length ? checks.join('') : '',
    failures: view.failures.length,
    wasted: Math.round(sumBy(firm, ({ wasted }) => wasted)) + view.failures.filter(({ index }) => !explained.has(index)).length,
    unusedSearches: steps.filter((step) => isSearch(step) && step.unused).length,
    edits: knowsFiles ? Object.fromEntries(tally(notes.edited.map(domainOfFile))) : undefined,
    hadInstructions: delivered?.length ? true : trajectory.instructions && trajectory.instructions.length > 0,
    mistakes,
    scopes: scopesOf(view),
    team: [
      ...groupBy(
        steps.filter(({ tool }) => tool === 'Task'),
        ({ name }) => name ?? 'general-purpose',
      ),
    ].map(([type, calls]) => ({ agent: type, ok: !calls.some(({ isError }) => isError) })),
    reportedItself: steps.some(({ name }) => name?.includes('nightshift') && name.endsWith('report_team')) || undefined,
    origin: trajectory.source?.origin,
    notes,
  };
}

export function byStart(a: Digest, b: Digest): number {
  return a.timestamp < b.timestamp ? -1 : a.timestamp > b.timestamp ? 1 : a.sessionId < b.sessionId ? -1 : 1;
}
