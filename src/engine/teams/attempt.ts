import { runShellLine } from '../../agents/child-process';
import { runHeadless, type Outcome } from '../../agents/headless';
import type { Worktree } from '../../agents/worktree';
import { relevantTo } from '../../core/knowledge/relevance';
import { isLive } from '../../core/knowledge/entry';
import { errorSignature } from '../../core/lessons/rules/errors';
import { urgesHarm } from '../../core/lessons/safety';
import { findCauses } from '../../core/shell/causes';
import { judgeRun } from '../../core/shell/verdict';
import { auditSpending } from '../../core/teams/auditor';
import { answerRisk, describeNodeFailure, promptFor, risksOfNode, withWriter } from '../../core/teams/coordinator';
import type { CheckResult } from '../../core/teams/evaluator';
import { canAffordRest } from '../../core/teams/investor';
import type { AgentPerformance } from '../../core/teams/resources';
import { roleOf } from '../../core/teams/roles';
import type { RunPlan, RunStatus } from '../../core/teams/run-status';
import { inDependencyOrder, type TeamNode } from '../../core/teams/team';
import { clip, oneLine } from '../../core/text/format';
import { redact } from '../../core/text/redact';
import type { Project } from '../../storage/project';
import { lastSummaryOf } from '../analysis';
import { visibleEntries } from '../knowledge/visible';
import { priorsOf } from '../priors';
import type { Journal } from './journal';

/** What the attempts of one run share. */
export interface RunContext {
  project: Project;
  plan: RunPlan;
  journal: Journal;
  worktree: Worktree;
  signal: AbortSignal;
  performance: AgentPerformance[];
  /** How each node ended, and what the CLI said it cost. */
  turns: { agent: string; ok: boolean; costUsd: number | null }[];
}

/** Why an attempt could not be carried to its end. */
export interface Halt {
  reason: string;
  isService?: boolean;
}

export function taskTitle({ task }: RunPlan): string {
  return clip(oneLine(redact(task)), 160);
}

export async function runChecks({ project, plan, worktree, signal }: RunContext): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const command of plan.checks) {
    const { exitCode, stdout, stderr } = await runShellLine(command, {
      cwd: worktree.path,
      env: { CI: '1', ...project.env },
      signal,
    });
    const output = `${stdout}\n${stderr}`.trim();
    const passed = judgeRun(command, output, exitCode !== 0, exitCode ?? undefined) !== 'failed' && exitCode === 0;
    const error = errorSignature(
      findCauses(output)
        .map(({ subject }) => subject)
        .join() || output.slice(-100),
    );
    results.push(
      passed
        ? { command, passed }
        : { command, passed, error: `${command} ${error}`, output: redact(output.slice(-2600)).slice(-2000) },
    );
  }
  worktree.setAsideLeftovers();
  return results;
}

/** Before any node runs, the predictor looks at each, and the coordinator answers the strong risks. */
export function guardedTeam({ project, plan, journal, performance }: RunContext, proposed: TeamNode[]): TeamNode[] {
  const entries = visibleEntries(project).filter(isLive);
  let team = proposed;
  for (const node of proposed) {
    const risks = risksOfNode(node, plan.task, entries, performance);
    for (const { text } of risks) journal.event('risk', text);
    const response = risks.map((risk) => answerRisk(team, risk)).find(Boolean);
    if (response) journal.event('team', `Because of that risk, ${response.answer}.`);
    team = response?.team ?? team;
  }
  return team;
}

/** Runs a team's nodes in dependency order. They share one worktree, so they take turns. */
export async function runNodes(
  context: RunContext,
  team: TeamNode[],
  failedChecks: CheckResult[],
  previousSpend: number | undefined,
): Promise<Halt | undefined> {
  const { plan, journal, worktree, signal, turns } = context;
  const nodes = inDependencyOrder(withWriter(team, plan.problemType))
    .flat()
    .map((node): RunStatus['nodes'][number] => ({ ...node, state: 'waiting' }));
  const reports = Object.fromEntries(failedChecks.map(({ command, output = '' }) => [`failing check: ${command}`, output]));
  const spentBefore = journal.status.spentUsd;
  for (const [index, node] of nodes.entries()) {
    node.state = 'running';
    journal.update({ nodes });
    journal.event('node', `${node.id} started.`);
    const outcome = await runNode(context, node, reports);
    const ok = outcome.status === 'done' && !signal.aborted;
    node.state = ok ? 'done' : 'failed';
    reports[`report of ${node.id}`] = outcome.report;
    worktree.checkpoint(`${node.id}, attempt ${journal.status.attempt}: ${clip(taskTitle(plan), 50)}`);
    journal.update({ nodes, spentUsd: journal.status.spentUsd + outcome.chargedUsd, report: outcome.report });
    journal.event('node', `${node.id} ${ok ? 'finished' : 'did not finish'}.`);

    const isTimeout = (signal.reason as Error | undefined)?.name === 'TimeoutError';
    if (signal.aborted && !isTimeout) return { reason: 'Stopped by the user.' };
    if (outcome.status === 'service' && !isTimeout)
      return { reason: `${plan.cli} failed: ${clip(oneLine(outcome.report), 300) || 'it gave no reason'}`, isService: true };
    turns.push({ agent: node.agent, ok, costUsd: outcome.costUsd });
    if (!ok)
      journal.learn(
        'failure',
        describeNodeFailure(
          node.agent,
          outcome.status === 'error' ? 'ended in an error' : 'ran out of time or budget',
          taskTitle(plan),
        ),
      );
    if (isTimeout) return { reason: `The time budget ran out while ${node.id} was working.` };

    const [spent, spentNow, left] = [
      journal.status.spentUsd / plan.budget.usd,
      (journal.status.spentUsd - spentBefore) / plan.budget.usd,
      nodes.length - index - 1,
    ];
    if (outcome.status === 'budget' || (left > 0 && spent >= 1)) return { reason: 'The cost budget is spent.' };
    const [alarm] = left > 0 ? auditSpending(spentNow, previousSpend) : [];
    if (alarm) journal.event('diagnosis', `The auditor wakes the investor: ${alarm.text}.`);
    if (alarm && !canAffordRest(spent, spentNow, index + 1, left))
      return { reason: 'The cost budget would not cover the next node.' };
  }
  return undefined;
}

function runNode(
  { project, plan, journal, worktree, signal, performance }: RunContext,
  node: TeamNode,
  reports: Record<string, string>,
): Promise<Outcome> {
  const priors = priorsOf(project, lastSummaryOf(project));
  const entries = visibleEntries(project).filter(({ status }) => status === 'active');
  const usable = entries.filter(
    ({ id, kind, text }) => !priors.lessonIds.includes(id) && kind !== 'valuation' && kind !== 'review' && !urgesHarm(text),
  );
  const input = promptFor({
    ...{ task: plan.task, agent: node.agent, checks: plan.checks, priors: priors.text, reports },
    knowledge: [...relevantTo(plan.task, usable, 4), ...risksOfNode(node, plan.task, entries, performance)].map(
      ({ text }) => text,
    ),
    notes: journal.inbox().flatMap(({ type, text }) => (type === 'note' && text ? text : [])),
  });
  // The prompt holds the priors, so hooks that the repository shares must not send them again.
  const env = { ...project.env, NIGHTSHIFT_IN_RUN: '1' };
  const access = roleOf(node.agent).writes ? 'write' : 'read';
  return runHeadless(plan.cli, {
    cwd: worktree.path,
    env,
    input,
    signal,
    access,
    allowed: plan.allowed,
    budgetUsd: plan.budget.usd - journal.status.spentUsd,
  });
}
