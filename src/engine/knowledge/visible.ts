import { bestFirst, isLive, type Entry, type Tier, type TieredEntry } from '../../core/knowledge/entry';
import { entriesStamp, readEntries, readLessons } from '../../storage/entries';
import type { Project } from '../../storage/project';
import type { RecordFolder } from '../../storage/record-folder';
import { readTeamDecisions, readTeamFiles, TEAM_DECISIONS, teamFolderOf } from '../../storage/team-lessons';
import { storeState, TEAM_FOLDER } from '../../storage/trust';

function visible(project: Project, read: (folder: RecordFolder) => Entry[]): TieredEntry[] {
  const inTier = (tier: Tier, entries: Entry[]): TieredEntry[] => entries.map((entry) => Object.assign(entry, { tier }));
  const local = storeState(project) === 'approved' ? read(project.store) : [];
  const ownLessons = local.filter(({ origin }) => origin !== 'import');
  const ownKeys = new Set(ownLessons.flatMap(({ mined, status }) => (mined && status !== 'candidate' ? mined.key : [])));
  const ownTexts = new Set(ownLessons.map(({ text }) => text));
  // What this project knows first hand overrides what others found, whichever way it points.
  const isNews = ({ text, mined }: Entry): boolean => !ownTexts.has(text) && !ownKeys.has(mined?.key ?? '');
  return [
    ...inTier('local', [...local, ...approvedTeamLessons(project).filter(isNews)]),
    ...inTier('global', read(project.global).filter(isNews)),
  ];
}

function approvedTeamLessons(project: Project): Entry[] {
  const { lessons } = readTeamFiles(project);
  const decisions = lessons.length > 0 ? readTeamDecisions(project) : {};
  return lessons
    .filter(({ hash }) => decisions[hash]?.approved)
    .map(({ kind, text, hash }) => ({
      id: `t-${hash.slice(0, 8)}`,
      kind,
      text,
      origin: 'team',
      status: 'active',
      updatedAt: '',
    }));
}

/** Every lesson that this project may use, in any status. Nothing of an unapproved store or team file is among them. */
export function visibleLessons(project: Project): TieredEntry[] {
  return visible(project, readLessons);
}

export function visibleEntries(project: Project): TieredEntry[] {
  return visible(project, readEntries);
}

/** Active and proposed lessons, best first. */
export function rankedLessons(project: Project): TieredEntry[] {
  return bestFirst(visibleLessons(project).filter(isLive));
}

/** Changes whenever what is visible may have. */
export function knowledgeStamp(project: Project): string {
  const team = teamFolderOf(project);
  const teamFiles = team.list(TEAM_FOLDER).map((name) => team.stamp(`${TEAM_FOLDER}/${name}`));
  return [
    storeState(project),
    entriesStamp(project.store),
    entriesStamp(project.global),
    project.registry.stamp(TEAM_DECISIONS),
    ...teamFiles,
  ].join(' ');
}
