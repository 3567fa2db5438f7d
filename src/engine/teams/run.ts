import { runShellLine } from '../../agents/child-process';
import { Worktree } from '../../agents/worktree';
import { sumBy } from '../../core/collections';
import { messageOf, UserError } from '../../core/errors';
import type { Attempt } from '../../core/teams/auditor';
import { describeNodeFailure } from '../../core/teams/coordinator';
import { evaluate, type CheckResult } from '../../core/teams/evaluator';
import { valuate } from '../../core/teams/investor';
import { agentPerformance, type AgentResources } from '../../core/teams/resources';
import { roleOf } from '../../core/teams/roles';
import type { RunEvent, RunPlan, RunStatus } from '../../core/teams/run-status';
import { nodesOf, patternOfNodes, stagesOf } from '../../core/teams/team';
import { code, listed } from '../../core/text/format';
import type { Project } from '../../storage/project';
import { tidy } from '../knowledge/librarian';
import { guardedTeam, runChecks, runNodes, taskTitle, type Halt, type RunContext } from './attempt';
import { episodesOf, resourcesOf, saveEpisodes, saveVariant } from './episodes';
import { Journal } from './journal';

const INBOX_POLL_MS = 200;

export interface RunControls {
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
}

interface Judged extends Attempt {
  commit: string;
}

/** Carries out a plan. However it ends, its work is on its branch, its reason is in the status, and no process is left. */
export async function executeRun(
  project: Project,
  plan: RunPlan,
  { signal: outer, onEvent }: RunControls = {},
): Promise<RunStatus> {
  const episodes = await episodesOf(project);
  const journal = await Journal.open(project, plan, onEvent);
  const stopper = new AbortController();
  const timer = setTimeout(
    () => stopper.abort(new DOMException('time is up', 'TimeoutError')),
    Math.min(plan.budget.minutes * 60_000, 2 ** 31 - 1),
  );
  const poll = setInterval(
    () => (outer?.aborted || journal.inbox().some(({ type }) => type === 'stop')) && stopper.abort(),
    INBOX_POLL_MS,
  );
  const attempts: Judged[] = [];
  let context: RunContext | undefined;
  let halt: Halt | undefined;
  try {
    const name = journal.status.runId.replace(/\D/g, '').replace(/^(\d{8})/, '$1-');
    const worktree = new Worktree(project.checkout, project.registry.prepare(`worktrees/${name}`), `nightshift/${name}`);
    context = { project, plan, journal, worktree, signal: stopper.signal, performance: agentPerformance(episodes), turns: [] };
    journal.update({ base: worktree.base, branch: worktree.branch });
    journal.event('start', `Working on branch ${worktree.branch}.`);
    if (plan.proposed)
      await saveVariant(project, { problem_type: plan.problemType, pattern: plan.pattern, parent: plan.proposed });
    halt = await attemptUntilDelivered(context, attempts, resourcesOf(project, plan.problemType, episodes));
  } catch (error) {
    halt = { reason: messageOf(error), isService: true };
  } finally {
    clearTimeout(timer);
    clearInterval(poll);
  }
  try {
    if (context) await wrapUp(context, attempts, halt);
  } finally {
    const unmet = attempts.find(({ quality }) => quality === journal.status.quality)?.unmet ?? [];
    const reason = halt?.reason ?? (unmet.length > 0 ? `Not met: ${listed(unmet)}.` : undefined);
    journal.event('end', reason ?? 'Delivered.');
    journal.update({ state: reason ? 'ended' : 'delivered', reason });
  }
  return journal.status;
}

async function attemptUntilDelivered(
  context: RunContext,
  attempts: Judged[],
  resources: AgentResources,
): Promise<Halt | undefined> {
  const { project, plan, journal, worktree, signal } = context;
  const cutShort = (): Halt => ({
    reason:
      (signal.reason as Error).name === 'TimeoutError' ? 'The time budget ran out during the checks.' : 'Stopped by the user.',
  });
  const setup = plan.setup ? await runShellLine(plan.setup, { cwd: worktree.path, env: project.env, signal }) : undefined;
  if (setup?.exitCode && !signal.aborted) throw new UserError(`The set-up command failed with exit code ${setup.exitCode}.`);
  const baseline = await runChecks(context);
  let team = plan.team;
  while (!signal.aborted) {
    const guarded = guardedTeam(context, team);
    const pattern = patternOfNodes(guarded);
    await saveVariant(project, { problem_type: plan.problemType, pattern, parent: patternOfNodes(team) });
    journal.update({ attempt: attempts.length + 1, pattern });
    const [start, spentBefore] = [worktree.head, journal.status.spentUsd];
    const failing = (journal.status.signal === 'reboot' ? baseline : (attempts.at(-1)?.checks ?? baseline)).filter(
      ({ passed }) => !passed,
    );
    const halt = await runNodes(context, guarded, failing, attempts.at(-1)?.spent);
    if (halt && (halt.isService || signal.aborted)) return halt;

    const checks = await runChecks(context);
    if (signal.aborted) break;
    const evaluation = evaluate(plan.problemType, worktree.changedSince(worktree.base), baseline, checks);
    attempts.push({
      ...evaluation,
      pattern,
      checks,
      files: worktree.changedSince(start),
      spent: (journal.status.spentUsd - spentBefore) / plan.budget.usd,
      commit: worktree.head,
    });
    const next = review(context, attempts, baseline, halt !== undefined);
    if (next === 'deliver') return evaluation.unmet.length > 0 ? halt : undefined;
    if (next === 'reboot') worktree.restore(worktree.base, 'Start over');
    const other =
      next === 'exploit' ? undefined : resources.propose([plan.pattern, ...attempts.map((attempt) => attempt.pattern)]);
    if (other) journal.event('team', `The team changes to ${other.pattern}.`);
    team = other ? nodesOf(other.pattern) : team;
  }
  return cutShort();
}

/** The evaluator, the auditor and the investor each have their say, in the events and in the knowledge base. */
function review(
  { plan, journal }: RunContext,
  attempts: Judged[],
  baseline: CheckResult[],
  isLast: boolean,
): NonNullable<RunStatus['signal']> {
  const { pattern = '', quality = null, unmet = [] } = attempts.at(-1) ?? {};
  const about = `${pattern} on the task "${taskTitle(plan)}"`;
  const verdict = `${quality === null ? 'cannot be rated' : `rates ${quality} of 5`}${unmet.length > 0 ? `; not met: ${listed(unmet)}` : ''}`;
  journal.event('evaluation', `Attempt ${attempts.length} ${verdict}.`);
  journal.learn('review', `The work of ${about} ${verdict}.`);
  const writer = stagesOf(pattern)
    .flat()
    .find((agent) => roleOf(agent).writes);
  if (writer && unmet.length > 0)
    journal.learn('failure', describeNodeFailure(writer, 'left the checks failing', taskTitle(plan)));

  const attemptsLeft = isLast ? 0 : plan.budget.attempts - attempts.length;
  const { signal, reason, anomalies } = valuate({
    attempts,
    baseline,
    attemptsLeft,
    spent: journal.status.spentUsd / plan.budget.usd,
  });
  for (const { text } of anomalies) journal.event('diagnosis', `The auditor finds that ${text}.`);
  if (anomalies.length > 0) journal.learn('diagnosis', `With ${about}, ${listed(anomalies.map(({ text }) => text))}.`);
  journal.event('valuation', `The investor signals ${signal}: ${reason}.`);
  journal.learn('valuation', `After attempt ${attempts.length} by ${about}, the signal was ${signal}: ${reason}.`);
  journal.update({ quality, signal });
  return signal;
}

async function wrapUp(
  { project, plan, journal, worktree, turns }: RunContext,
  attempts: Judged[],
  halt: Halt | undefined,
): Promise<void> {
  // The branch ends on the best attempt, which is not always the last.
  const best = attempts.reduce<Judged | undefined>(
    (leader, attempt) => ((attempt.quality ?? 0) >= (leader?.quality ?? 0) ? attempt : leader),
    undefined,
  );
  if (best && !halt && best !== attempts.at(-1)) worktree.restore(best.commit, 'Go back to the best attempt');
  const files = worktree.changedSince(worktree.base);
  const { hasBranch } = worktree.close();
  journal.update({ files, quality: best?.quality ?? null, branch: hasBranch ? worktree.branch : undefined });
  if (best && (best.quality ?? 0) >= 4) {
    journal.learn(
      'skill',
      `The team ${best.pattern} solved the ${plan.problemType} task "${taskTitle(plan)}" by changing ${listed(files.slice(0, 4).map(code))}.`,
    );
    for (const { command } of best.checks)
      journal.learn(
        'fact',
        `${code(command)} runs in a fresh checkout of this project${plan.setup ? ` after ${code(plan.setup)}` : ''}.`,
      );
  }

  const ranOutOfTime = !best && turns.some(({ ok }) => !ok);
  const pattern = best?.pattern ?? journal.status.pattern;
  const lastOfEach = new Map(attempts.map((attempt) => [attempt.pattern, attempt.quality]));
  await saveEpisodes(project, [
    {
      run_id: journal.status.runId,
      problem_type: plan.problemType,
      pattern_used: pattern,
      cost_usd: turns.some(({ costUsd }) => costUsd !== null) ? sumBy(turns, ({ costUsd }) => costUsd ?? 0) : null,
      quality_score: best ? best.quality : ranOutOfTime && files.length === 0 ? 1 : null,
      criteria_met: best?.met ?? [],
      criteria_unmet: best?.unmet ?? [],
      attempts: journal.status.attempt,
      investor_signal: journal.status.signal ?? null,
      source: 'run',
      at: new Date().toISOString(),
      nodes: turns.map(({ agent, ok }) => ({ agent, ok })),
      earlier: [...lastOfEach].filter(([other]) => other !== pattern).map(([other, quality]) => ({ pattern: other, quality })),
      service_failure: (halt?.isService && !best) || undefined,
    },
  ]);
  await journal.saveLearned();
  await tidy(project, { scope: 'own' });
}
