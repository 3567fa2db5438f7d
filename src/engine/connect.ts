import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { isInstalled } from '../agents/detect';
import { AFTER_CONNECTING, AGENT_LABELS, AGENTS, type Agent } from '../agents/integrations';
import { installLauncher } from '../agents/launcher';
import { fromBytes, writeUserFile } from '../agents/user-file';
import { findSection } from '../core/briefing/marked-section';
import type { Priors } from '../core/briefing/priors';
import { unique } from '../core/collections';
import { UsageError, UserError } from '../core/errors';
import { hashOf } from '../core/hash';
import { portablePath } from '../core/text/paths';
import type { AgentState, Preview, Wish } from '../protocol/reports';
import { INDEX, type Sources } from '../storage/analysis-index';
import { CONNECTIONS, readConnections, type Connections } from '../storage/connections';
import { withLock } from '../storage/lock';
import type { Project } from '../storage/project';
import { writeRecord } from '../storage/write';
import { lastSummaryOf } from './analysis';
import { launcherPlaceOf, planFiles, userCheckouts, type FileChange } from './connect-plan';
import { priorsOf } from './priors';
import { notePublication } from './publish';

export function parseAgent(name: string): Agent {
  const agent = AGENTS.find((known) => name.toLowerCase().replace(/-(?:code|cli|chat)$/, '') === known);
  if (!agent) throw new UsageError(`Unknown agent "${name}". Choose from: ${AGENTS.join(', ')}.`);
  return agent;
}

export function agentStates(project: Project): AgentState[] {
  const { agents } = readConnections(project);
  const used = Object.values(project.store.cache<Sources>(INDEX.sources)?.logs ?? {}).flatMap(({ agent, sessions }) =>
    sessions > 0 ? (agent ?? []) : [],
  );
  const isDetected = (agent: Agent): boolean =>
    used.some((name) => name.startsWith(agent)) || isInstalled(agent, project.home, project.env);
  return AGENTS.map((agent) => ({ agent, label: AGENT_LABELS[agent], detected: isDetected(agent), connected: agents[agent] }));
}

interface Plan {
  current: Connections;
  agents: Connections['agents'];
  shared: Priors;
  changes: FileChange[];
}

function plan(project: Project, wish: Wish): Plan {
  const current = readConnections(project);
  const agents = Object.fromEntries(
    Object.entries({ ...current.agents, ...wish }).filter(([, place]) => place),
  ) as Connections['agents'];
  const shared = priorsOf(project, lastSummaryOf(project), { forTeam: true });
  return { current, agents, shared, changes: planFiles(project, current, agents, shared) };
}

function previewOf(project: Project, { changes }: Plan, wish: Wish): Preview {
  const files = changes
    .filter(({ before, after }) => before !== after)
    .map(({ path, before, after }) => {
      const name = portablePath(relative(project.root, path));
      const [from, to] = [before === undefined ? '/dev/null' : `a/${name}`, after === undefined ? '/dev/null' : `b/${name}`];
      return {
        path: name,
        diff: createTwoFilesPatch(from, to, fromBytes(before ?? ''), fromBytes(after ?? ''), undefined, undefined, {
          context: 2,
        }).replace(/^=+\n/, ''),
      };
    });
  const { text, tokens } = priorsOf(project, lastSummaryOf(project));
  return {
    files,
    tokens,
    priors: text,
    notes: AGENTS.flatMap((agent) => (wish[agent] && AFTER_CONNECTING[agent]) || []),
    id: hashOf(JSON.stringify(files)),
  };
}

export function previewConnection(project: Project, wish: Wish): Preview {
  return previewOf(project, plan(project, wish), wish);
}

/** Makes the change. With `previewId`, only if it is still the one that the user saw. */
export function applyConnection(project: Project, wish: Wish, previewId?: string): Promise<Preview> {
  return withLock(project.registry, 'connect', () => {
    const planned = plan(project, wish);
    const preview = previewOf(project, planned, wish);
    if (previewId !== undefined && previewId !== preview.id)
      throw new UserError('The files changed after the preview, so nothing was written. Preview again.');
    if (Object.keys(planned.agents).length > 0) pointLauncherHere(project);
    carryOut(project, planned);
    return preview;
  });
}

export function pointLauncherHere(project: Project): void {
  installLauncher(launcherPlaceOf(project), join(__dirname, 'cli.js'));
}

/** Keeps shared priors fresh and sets up new worktrees. What the user has removed by hand is not put back. */
export function refreshConnections(project: Project): Promise<void> {
  return withLock(project.registry, 'connect', () => {
    const current = readConnections(project);
    const fresh = userCheckouts(project).filter((checkout) => !current.checkouts.includes(checkout));
    if (fresh.length === 0 && !Object.values(current.agents).includes('shared')) return;
    const planned = plan(project, {});
    const isDue = ({ path, before }: FileChange): boolean =>
      path.endsWith('.md')
        ? path in current.files && findSection(before ?? '') !== undefined
        : fresh.some((checkout) => !relative(checkout, path).startsWith('..'));
    carryOut(project, { ...planned, changes: planned.changes.filter(isDue) });
  });
}

function carryOut(project: Project, { current, agents, shared, changes }: Plan): void {
  const files = { ...current.files };
  const folders = unique([
    ...current.folders,
    ...changes.flatMap(({ path, after }) => (after === undefined ? [] : missingFolders(dirname(path)))),
  ]);
  const save = (state: Partial<Connections>): void =>
    writeRecord(project.registry, CONNECTIONS, { ...current, files, folders, ...state });
  // Footprints go first, and are dropped last, so that a kill in between leaves nothing of ours unaccounted for.
  for (const { path, footprint } of changes) if (footprint) files[path] = footprint;
  save({});
  for (const { path, before, after, footprint } of changes) {
    if (after === undefined) rmSync(path, { force: true });
    else if (after !== before) writeUserFile(path, after);
    if (!footprint) delete files[path];
    if (path.endsWith('.md')) notePublication(project, path, footprint ? shared.lessonIds : []);
  }
  for (const folder of folders.toSorted((a, b) => b.length - a.length))
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  save({ agents, checkouts: userCheckouts(project), folders: folders.filter((folder) => existsSync(folder)) });
  if (Object.keys(agents).length === 0) project.registry.remove(CONNECTIONS);
}

function missingFolders(folder: string): string[] {
  return existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))];
}
