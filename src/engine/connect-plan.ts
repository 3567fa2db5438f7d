import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { filesReadBy } from '../agents/instruction-files';
import { AGENTS, integrationOf, type Agent } from '../agents/integrations';
import type { LauncherPlace } from '../agents/launcher';
import { rewrite, type Footprint, type OurPart } from '../agents/managed-file';
import { aboutFile, readUserFile } from '../agents/user-file';
import type { Priors } from '../core/briefing/priors';
import { unique } from '../core/collections';
import { UserError } from '../core/errors';
import { portablePath, within } from '../core/text/paths';
import type { Connections } from '../storage/connections';
import type { Project } from '../storage/project';
import { readIfThere } from '../storage/record-folder';
import { checkoutsOf, listTracked } from '../storage/repository';

export interface FileChange {
  path: string;
  before?: string;
  after?: string;
  footprint?: Footprint;
}

export function launcherPlaceOf({ global, home }: Project): LauncherPlace {
  return { globalRoot: global.root, home, platform: process.platform };
}

/** The user's checkouts. The worktrees of our own team runs live in the global tier, and get no settings. */
export function userCheckouts(project: Project): string[] {
  const isOwn = (checkout: string): boolean => within(portablePath(project.global.root), portablePath(checkout)) !== undefined;
  return checkoutsOf(project).filter((checkout) => existsSync(checkout) && checkout !== project.gitFolder && !isOwn(checkout));
}

/** What every managed file should hold once exactly `agents` are connected. It reads, and writes nothing. */
export function planFiles(project: Project, current: Connections, agents: Connections['agents'], shared: Priors): FileChange[] {
  const connected = AGENTS.filter((agent) => agents[agent]);
  const parts = new Map<string, OurPart>();
  const personal: string[] = [];
  for (const checkout of userCheckouts(project)) {
    for (const agent of connected) {
      for (const [name, part] of Object.entries(
        integrationOf(agent, launcherPlaceOf(project), hasOwnStatusLine(project, checkout)),
      )) {
        const path = join(checkout, name);
        refuseEscape(path, checkout);
        parts.set(path, part);
        if (current.files[path]?.created ?? !existsSync(path)) personal.push(`/${name}`);
      }
    }
  }
  for (const name of sharedFiles(
    project,
    connected.filter((agent) => agents[agent] === 'shared'),
    Boolean(agents.copilot),
  )) {
    refuseEscape(join(project.root, name), project.root);
    parts.set(join(project.root, name), shared.text || '## Session Priors\n\nNothing has been learned yet.');
  }
  // A file that we created and the user then committed is theirs to share.
  const ignored = unique(personal).filter(
    (name) => !current.files[join(project.root, name)] || !listTracked(project.root, [name.slice(1)]),
  );
  if (project.gitFolder && ignored.length > 0) parts.set(join(project.gitFolder, 'info', 'exclude'), ignored.join('\n'));

  return unique([...parts.keys(), ...Object.keys(current.files)]).map((path) =>
    aboutFile(path, () => {
      const before = readUserFile(path);
      const { next, footprint } = rewrite(path, before, current.files[path], parts.get(path));
      return { path, before, after: next, footprint };
    }),
  );
}

/** As few files as reach the agents. Copilot reads them all, so with it there is one, and the hooks tell the agents that miss it. */
function sharedFiles({ root }: Project, agents: Agent[], atMostOne: boolean): string[] {
  const chosen: string[] = [];
  for (const agent of agents) {
    const files = filesReadBy(agent, root);
    const existing = files.filter((name) => existsSync(join(root, name)) && !/local|override/.test(name));
    const real = (name: string): string => (existsSync(join(root, name)) ? realpathSync(join(root, name)) : name);
    const target = existing.includes('AGENTS.md') ? 'AGENTS.md' : (existing[0] ?? files[0]);
    if (target && !files.some((name) => chosen.some((other) => real(other) === real(name))) && !(atMostOne && chosen.length > 0))
      chosen.push(target);
  }
  return chosen;
}

function hasOwnStatusLine({ home, env }: Project, checkout: string): boolean {
  const files = [
    join(checkout, '.claude', 'settings.json'),
    join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
  ];
  return files.some((path) => readIfThere(path)?.includes('"statusLine"'));
}

/** A repository can hold a link that points anywhere, and the preview would name only the link. */
function refuseEscape(path: string, checkout: string): void {
  let nearest = path;
  while (!lstatSync(nearest, { throwIfNoEntry: false })) nearest = dirname(nearest);
  if (!existsSync(nearest) || relative(realpathSync(checkout), realpathSync(nearest)).startsWith('..')) {
    throw new UserError(`${path} was left untouched: it is a link to a place outside the project.`);
  }
}
