import { writeFile } from 'node:fs/promises';
import { counted } from '../core/text/format';
import { agentStartedBy } from '../core/trajectory/terminal';
import { digestsOf, summaryOf } from '../engine/analysis';
import { agentStates, applyConnection, previewConnection } from '../engine/connect';
import { describeDiagnosis, diagnose } from '../engine/doctor';
import { demote, promote } from '../engine/federation/curate';
import { federationOverview } from '../engine/federation/overview';
import { decideOnTeamLesson, sharedWording, shareLesson, teamLessons } from '../engine/federation/team';
import { compareAgents, impactOf } from '../engine/impact';
import { cliPlace, installCli } from '../engine/install-cli';
import { addEntry, decide, editEntry } from '../engine/knowledge/entries';
import { tidy, type AskModel } from '../engine/knowledge/librarian';
import { priorsOf } from '../engine/priors';
import { approveStore, correctSession, forgetSessions } from '../engine/session-records';
import { mirrorEditorSettings } from '../engine/settings';
import { injectNote, runDiff, stopRun } from '../engine/teams/control';
import { describePlan, planRun } from '../engine/teams/plan';
import { executeRun } from '../engine/teams/run';
import { noteAgentCommand, noteUserCommand } from '../engine/terminal';
import { overviewOf, patternsViewOf, sessionsViewOf, sessionViewOf, teamsViewOf, warningsOf } from '../engine/views';
import type { Implementation, ProjectApi } from '../protocol/api';
import type { Keeper } from './keeper';

export function apiOf(keeper: Keeper, askModel: AskModel): Implementation<ProjectApi> {
  const { project, searcher } = keeper;
  const changing = async (work: Promise<unknown>): Promise<void> => {
    await work;
    keeper.announce();
  };
  return {
    status: () => keeper.status(),
    overview: () => overviewOf(project),
    patterns: () => patternsViewOf(project),
    sessions: (query) => sessionsViewOf(project, query),
    session: (sessionId) => sessionViewOf(project, sessionId),
    knowledge: (query) => keeper.knowledge(query),
    expectSearch: () => keeper.expectSearch(),
    agents: async () => ({
      agents: agentStates(project),
      impact: await impactOf(project),
      comparison: compareAgents(await digestsOf(project)),
    }),
    teams: () => teamsViewOf(project),
    federation() {
      const { lessons, skipped } = teamLessons(project);
      return { ...federationOverview(project), team: lessons, skipped };
    },
    warnings: () => warningsOf(project),
    priors: async () => priorsOf(project, await summaryOf(project)).text,
    doctor: async (isRemote) => describeDiagnosis(await diagnose(project, { isRemote })),

    configure: (settings) => mirrorEditorSettings(project, settings).finally(() => keeper.start()),
    async extract() {
      const result = await keeper.learn(true);
      return { sessions: result?.sessions ?? 0, skipped: result?.skipped.length ?? 0 };
    },
    cancel: () => keeper.cancel(),
    correct: (sessionId, correction) => changing(correctSession(project, sessionId, correction)),
    forget: (sessionId) => changing(forgetSessions(project, [sessionId])),
    approveStore: () => changing(approveStore(project).then(() => keeper.learn())),
    exportDatabase: async (path) => writeFile(path, await (await import('../engine/sql')).exportDatabase(project)),

    add: (text) => changing(addEntry(project, text)),
    decide: (id, decision) => changing(decide(project, id, decision)),
    edit: (id, text) => changing(editEntry(project, id, text)),
    async consolidate(withModel) {
      await searcher.prepare({ download: false });
      const actions = await tidy(project, { scope: 'everything', searcher, ask: withModel ? askModel : undefined });
      return actions.length > 0
        ? `The librarian made ${counted(actions.length, 'change')}. "nightshift kb undo" reverses them.`
        : 'The librarian found nothing to tidy.';
    },
    promote: (id) => changing(promote(project, id)),
    demote: (id) => changing(demote(project, id)),
    sharedWording: (id) => sharedWording(project, id),
    share: (id) => shareLesson(project, id),
    decideOnTeamLesson: (ref, approved) => changing(decideOnTeamLesson(project, ref, approved)),

    previewConnection: (wish) => previewConnection(project, wish),
    applyConnection: (wish, previewId) => changing(applyConnection(project, wish, previewId)),
    cliPlace: () => cliPlace(project),
    installCli: () => installCli(project),

    async planRun(task, setup) {
      const plan = await planRun(project, { task, setup });
      return { plan, description: describePlan(plan) };
    },
    run: (plan) =>
      executeRun(project, plan, { onEvent: () => keeper.announce() }).finally(() => (keeper.agentExitedAt = Date.now())),
    inject: (text) => injectNote(project, text),
    stopRun: () => changing(stopRun(project)),
    runDiff: () => runDiff(project),

    terminalStarted({ id, line }) {
      const agent = agentStartedBy(line);
      if (!agent) return;
      keeper.terminalAgents.set(id, agent);
      keeper.announce();
    },
    async terminalEnded({ id, line, exitCode, isAgentsTerminal }) {
      if (keeper.terminalAgents.has(id)) {
        keeper.agentExitedAt = Date.now();
        await changing(keeper.learn().finally(() => keeper.terminalAgents.delete(id)));
      } else if (exitCode !== undefined) await (isAgentsTerminal ? noteAgentCommand : noteUserCommand)(project, line, exitCode);
    },
  };
}
