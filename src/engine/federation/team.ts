import { UserError } from '../../core/errors';
import { urgesHarm } from '../../core/lessons/safety';
import type { Problem } from '../../core/trajectory/types';
import type { Incoming } from '../../protocol/reports';
import { withLock } from '../../storage/lock';
import type { Project } from '../../storage/project';
import {
  hashOfTeamLesson,
  readTeamDecisions,
  readTeamFiles,
  TEAM_DECISIONS,
  teamFolderOf,
  type TeamFile,
  type TeamLesson,
} from '../../storage/team-lessons';
import { TEAM_FOLDER } from '../../storage/trust';
import { writeRecord } from '../../storage/write';
import { afterChange } from '../after-change';
import { cleanText, findEntry } from '../knowledge/entries';

const PERSONAL_PATH = /(?:\/(?:Users|home)\/|[A-Z]:[\\/]Users[\\/])[^\\/\s`]+|(?<![\w/])\/root(?=\/)/gi;
const LONGEST_TEXT = 1000;

/** The text that sharing would write, for the user to review. */
export function sharedWording(project: Project, id: string): TeamLesson & { personal: boolean } {
  const { kind, text, mined, origin } = findEntry(project, id);
  if (origin === 'team') throw new UserError('This lesson came from the team, so it is shared already.');
  const wording = cleanText(text)
    .replaceAll(`${project.root}/`, '')
    .replaceAll(project.root, '.')
    .replaceAll(`${project.home}/`, '~/')
    .replace(PERSONAL_PATH, '~');
  if (wording.length > LONGEST_TEXT)
    throw new UserError(`A team lesson holds at most ${LONGEST_TEXT} characters. Shorten it first.`);
  if (urgesHarm(wording)) throw new UserError('A team lesson may not recommend a destructive command or a way around a check.');
  return { id: id.replace(/[^\w.-]/g, '_').slice(0, 80), kind, text: wording, personal: mined?.personal ?? false };
}

/**
 * Files are named by their content and never rewritten: a new wording is a new file that names the one it replaces.
 * Two people can therefore share and edit at once without a merge conflict.
 */
export async function shareLesson(project: Project, id: string): Promise<string> {
  const { kind, text, id: sharedId } = sharedWording(project, id);
  const hash = hashOfTeamLesson({ id: sharedId, kind, text });
  const current = readTeamFiles(project).lessons.find((lesson) => lesson.id === sharedId);
  const name = `${TEAM_FOLDER}/${sharedId}.${hash.slice(0, 8)}.json`;
  if (current?.hash !== hash) writeRecord(teamFolderOf(project), name, { id: sharedId, kind, text, replaces: current?.hash });
  await recordDecisions(project, [{ hash, id: sharedId, text }], true);
  return teamFolderOf(project).path(name);
}

export function teamLessons(project: Project): { lessons: Incoming[]; skipped: Problem[] } {
  const { lessons, problems } = readTeamFiles(project);
  const decisions = readTeamDecisions(project);
  const toIncoming = ({ id, kind, text, path, hash }: TeamFile): Incoming => ({
    ...{ id, kind, text, path, ref: `t-${hash.slice(0, 8)}` },
    state: !decisions[hash] ? 'pending' : decisions[hash].approved ? 'approved' : 'rejected',
    previous: Object.values(decisions).findLast((decision) => decision.id === id && decision.approved && decision.text !== text)
      ?.text,
    warning: urgesHarm(text)
      ? 'It recommends a destructive command or a way around a check, so it cannot be approved.'
      : undefined,
  });
  return { lessons: lessons.map(toIncoming), skipped: problems };
}

export async function decideOnTeamLesson(project: Project, ref: string, approved: boolean): Promise<void> {
  const matches = readTeamFiles(project).lessons.filter(({ hash }) => ref === `t-${hash.slice(0, 8)}`);
  if (matches.length !== 1)
    throw new UserError(`No team lesson reads as "${ref}" did; it may have changed. \`nightshift shared\` lists them.`);
  if (approved && matches.some(({ text }) => urgesHarm(text)))
    throw new UserError('This lesson recommends a destructive command or a way around a check, so it cannot be approved.');
  await recordDecisions(project, matches, approved);
  await afterChange(project, { tidy: false });
}

function recordDecisions(project: Project, lessons: Pick<TeamFile, 'hash' | 'id' | 'text'>[], approved: boolean): Promise<void> {
  return withLock(project.registry, 'team', () => {
    const decisions = readTeamDecisions(project);
    for (const { hash, id, text } of lessons) decisions[hash] = { id, text, approved };
    writeRecord(project.registry, TEAM_DECISIONS, { decisions });
  });
}
