import { join } from 'node:path';
import { hashOf } from '../core/hash';
import { KINDS, type Kind } from '../core/knowledge/entry';
import type { Problem } from '../core/trajectory/types';
import type { Project } from './project';
import { FORMAT_VERSION, parseObject, RecordFolder } from './record-folder';
import { TEAM_FOLDER } from './trust';

export const TEAM_DECISIONS = 'team-decisions.json';
const LONGEST_TEXT = 1000;

export interface TeamLesson {
  id: string;
  kind: Kind;
  text: string;
  /** The hash of the wording that this one replaces. */
  replaces?: string;
}

export interface TeamFile extends TeamLesson {
  hash: string;
  path: string;
}

/** By content hash, so that an edit needs approval again. The text is kept to show what changed. */
export type TeamDecisions = Record<string, { id: string; text: string; approved: boolean }>;

/** Team lessons are tracked files, so they belong to the checkout in use. */
export function teamFolderOf({ checkout, root, store }: Project): RecordFolder {
  return checkout === root ? store : new RecordFolder(join(checkout, '.nightshift'), true);
}

export function hashOfTeamLesson({ id, kind, text }: TeamLesson): string {
  return hashOf(JSON.stringify([id, kind, text]), 64);
}

export function readTeamDecisions({ registry }: Project): TeamDecisions {
  return registry.record<{ decisions: TeamDecisions }>(TEAM_DECISIONS)?.decisions ?? {};
}

/** The current wording of each team lesson, approved or not. */
export function readTeamFiles(project: Project): { lessons: TeamFile[]; problems: Problem[] } {
  const folder = teamFolderOf(project);
  const lessons: TeamFile[] = [];
  const problems: Problem[] = [];
  for (const name of folder
    .list(TEAM_FOLDER)
    .filter((file) => file.endsWith('.json'))
    .map((file) => `${TEAM_FOLDER}/${file}`)) {
    const path = folder.path(name);
    const text = folder.isSmallFile(name) ? (folder.text(name) ?? '') : '';
    const lesson = parseObject<TeamLesson & { version?: number }>(text.trimStart());
    const isValid =
      lesson &&
      /^[\w.-]{1,80}$/.test(String(lesson.id)) &&
      KINDS.includes(lesson.kind) &&
      typeof lesson.text === 'string' &&
      lesson.text.length <= LONGEST_TEXT;
    if (/^(?:<{7}|>{7})/m.test(text)) problems.push({ path, reason: 'it holds merge conflict markers' });
    else if ((lesson?.version ?? 0) > FORMAT_VERSION) problems.push({ path, reason: 'it was written by a newer NightShift' });
    else if (!isValid) problems.push({ path, reason: 'it is not a team lesson' });
    else
      lessons.push({
        id: String(lesson.id),
        kind: lesson.kind,
        text: lesson.text,
        replaces: lesson.replaces,
        hash: hashOfTeamLesson(lesson),
        path,
      });
  }
  const replaced = new Set(lessons.map(({ replaces }) => replaces));
  return { lessons: lessons.filter(({ hash }) => !replaced.has(hash)), problems };
}
