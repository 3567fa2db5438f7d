import { existsSync } from 'node:fs';
import { launcherPath } from '../agents/launcher';
import { sumBy } from '../core/collections';
import { counted, percent } from '../core/text/format';
import type { Digest } from '../core/trajectory/digest';
import type { Problem } from '../core/trajectory/types';
import { READERS } from '../readers/registry';
import { readLog } from '../readers/read-log';
import { currentSnapshot, INDEX, type SourceEntry, type Sources } from '../storage/analysis-index';
import { readConnections } from '../storage/connections';
import { isModelOnDisk, modelOf } from '../storage/model-files';
import { ENTRIES, LESSONS, readEntryFile } from '../storage/entries';
import type { Project } from '../storage/project';
import { readSettings } from '../storage/settings';
import { readTeamFiles } from '../storage/team-lessons';
import { storeState, type StoreState } from '../storage/trust';
import { digestsOf } from './analysis';
import { launcherPlaceOf } from './connect-plan';
import { membersOf } from './federation/federate';
import { discoverOwn } from './learn';
import { scopeOf } from './sessions/scope';

const LATEST_LOGS = 5;

export interface AgentReport {
  agent: string;
  label: string;
  lookedIn: { path: string; exists: boolean }[];
  logs: number;
  sessions: number;
  records: number;
  notUnderstood: number;
  priors: string;
  warnings: string[];
}

export interface DoctorReport {
  project: string;
  store: { path: string; state: StoreState };
  model: { name: string; downloaded: boolean };
  agents: AgentReport[];
  skipped: Problem[];
}

/** Where each agent's logs were looked for, what was found and not understood, and whether priors arrive. It reads no session into the store. */
export async function diagnose(project: Project, { isRemote = false } = {}): Promise<DoctorReport> {
  const state = storeState(project);
  const digests = await digestsOf(project);
  const scope = scopeOf(project);
  const { logs, problems } = discoverOwn(project);
  const known = (state === 'approved' && project.store.cache<Sources>(INDEX.sources)?.logs) || {};
  const entries = new Map<string, SourceEntry>(Object.entries(known).filter(([path]) => existsSync(path)));
  for (const log of logs.filter(({ path, stamp }) => !known[path]?.stamp.endsWith(stamp))) {
    const { sessions, ...contents } = await readLog(log, scope);
    entries.set(log.path, { ...contents, stamp: log.stamp, sessions: sessions.length });
  }

  const agents = READERS.map(({ agent, label, locate }): AgentReport => {
    const own = [...entries.values()].filter((entry) => entry.agent === agent && (entry.sessions > 0 || entry.problems?.length));
    const sessions = digests.filter((digest) => digest.agent === agent || (agent === 'cline' && digest.agent === 'roo'));
    const warnings = formatWarnings(own);
    if (readSettings(project).excludeAgents.includes(agent)) warnings.push('Left out by the excludeAgents setting.');
    if (isRemote && (agent === 'copilot-chat' || agent === 'cursor') && own.length === 0) {
      warnings.push(
        'This is a remote window: the editor keeps these chats on your own machine, out of reach. Export a chat and use `nightshift learn --from`.',
      );
    }
    return {
      ...{ agent, label, logs: own.length, sessions: sessions.length, warnings },
      lookedIn: locate(scope).map((path) => ({ path, exists: existsSync(path) })),
      records: sumBy(own, ({ records }) => records),
      notUnderstood: sumBy(own, ({ notUnderstood }) => notUnderstood),
      priors: deliveryTo(project, agent, sessions),
    };
  });
  const tiers = state === 'approved' ? [project.store, project.global] : [project.global];
  const skipped = [
    ...problems,
    ...[...entries].flatMap(([path, entry]) => entry.problems?.map((reason) => ({ path, reason })) ?? []),
    ...((state === 'approved' && currentSnapshot(project.store)?.problems) || []),
    ...tiers.flatMap((tier) => [LESSONS, ENTRIES].flatMap((name) => readEntryFile(tier, name).problems)),
    ...readTeamFiles(project).problems,
    ...membersOf(project).flatMap(({ path = '', problem }) =>
      problem ? { path, reason: `left out of federation: ${problem}` } : [],
    ),
  ];
  return {
    project: project.root,
    store: { path: project.store.root, state },
    model: { name: modelOf(project), downloaded: isModelOnDisk(project) },
    agents,
    skipped,
  };
}

export function describeDiagnosis({ project, store, model, agents, skipped }: DoctorReport): string {
  const states = {
    absent: 'nothing stored yet',
    approved: 'in use',
    foreign: 'not created on this machine, so inert until approved',
  };
  const describe = ({ label, lookedIn, logs, sessions, records, notUnderstood, priors, warnings }: AgentReport): string => {
    const places = lookedIn.some(({ exists }) => exists) ? lookedIn.filter(({ exists }) => exists) : lookedIn.slice(0, 3);
    const lines = [
      ...places.map(({ path, exists }) => `Looked in: ${path}${exists ? '' : ' (not there)'}`),
      ...(places.length === 0 ? ["Looked in: the editors' workspace storage, where no window has had this folder open"] : []),
      ...(logs + sessions > 0 ? [`Not understood: ${notUnderstood} of ${counted(records, 'record')}`, `Priors: ${priors}`] : []),
      ...warnings.map((warning) => `Warning: ${warning}`),
    ];
    return [
      `${label}: ${logs + sessions > 0 ? `${counted(logs, 'log')}, ${counted(sessions, 'stored session')}` : 'nothing found'}`,
      ...lines,
    ].join('\n  ');
  };
  const head = [
    `Project: ${project}`,
    `Store: ${store.path} (${states[store.state]})`,
    `Embedding model: ${model.name} (${model.downloaded ? 'on disk' : 'not downloaded'})`,
  ];
  return [
    head.join('\n'),
    ...agents.map(describe),
    ['Skipped:', ...(skipped.length > 0 ? skipped.map(({ path, reason }) => `${path}: ${reason}`) : ['nothing'])].join('\n  '),
  ].join('\n\n');
}

/** An agent's update shows as a jump in the share of records that are not understood. */
function formatWarnings(entries: SourceEntry[]): string[] {
  const byAge = entries.toSorted((a, b) => modifiedAt(a) - modifiedAt(b));
  const shareOf = (group: SourceEntry[]): number =>
    sumBy(group, ({ notUnderstood }) => notUnderstood) /
    Math.max(
      1,
      sumBy(group, ({ records }) => records),
    );
  const latest = Math.min(LATEST_LOGS, Math.ceil(byAge.length / 2));
  const [now, before] = [shareOf(byAge.slice(-latest)), shareOf(byAge.slice(0, -latest))];
  if (now < 0.02 || now < 2 * before) return [];
  return [
    `Records that are not understood rose from ${percent(before)} to ${percent(now)} in the latest ${counted(latest, 'log')}. The format may have changed; update NightShift.`,
  ];
}

function modifiedAt({ stamp }: SourceEntry): number {
  return parseFloat(stamp.split('@')[1] ?? '0');
}

function ownSources(project: Project): [path: string, entry: SourceEntry][] {
  const logs = storeState(project) === 'approved' ? project.store.cache<Sources>(INDEX.sources)?.logs : undefined;
  return Object.entries(logs ?? {}).filter(([, { sessions, problems }]) => sessions > 0 || problems?.length);
}

/** For the status bar, so that a format change never goes unseen. */
export function formatWarningOf(project: Project): string | undefined {
  const entries = ownSources(project).map(([, entry]) => entry);
  return READERS.flatMap(({ agent, label }) =>
    formatWarnings(entries.filter((entry) => entry.agent === agent)).map((warning) => `${label}: ${warning}`),
  )[0];
}

/** A resumed session writes to an old log, in a folder that is no longer among the newest. */
export function latestLogsOf(project: Project): string[] {
  return ownSources(project)
    .sort(([, a], [, b]) => modifiedAt(b) - modifiedAt(a))
    .slice(0, 30)
    .map(([path]) => path);
}

function deliveryTo(project: Project, agent: string, sessions: Digest[]): string {
  const told = sessions.slice(-10).filter(({ delivered, arm }) => delivered?.length || arm);
  const place = readConnections(project).agents[agent.replace('-chat', '')];
  const arrival = `arrived in ${told.length} of the last ${counted(Math.min(10, sessions.length), 'session')}`;
  if (!place) return told.length > 0 ? arrival : 'not connected';
  if (!existsSync(launcherPath(launcherPlaceOf(project)))) return 'connected, but the launcher is missing; connect again';
  return `connected (${place}); ${told.length > 0 ? arrival : 'no session has received them yet'}`;
}
