import { hashOf } from '../../core/hash';
import { isLive, type TieredEntry } from '../../core/knowledge/entry';
import { ENTRIES } from '../../storage/entries';
import { modelOf } from '../../storage/model-files';
import { LanceIndex, SEARCH_INDEX } from '../../storage/lance-index';
import type { Project } from '../../storage/project';
import type { RecordFolder } from '../../storage/record-folder';
import { storeState } from '../../storage/trust';
import { visibleLessons } from './visible';

/** Holds the model and the wording stamp that the search index was last brought up to. */
export const SYNCED = `${SEARCH_INDEX}/synced`;

/** One index covers both tiers, so that their scores compare. A project with no store uses the global tier's. */
export function indexHome(project: Project): RecordFolder {
  return storeState(project) === 'approved' ? project.store : project.global;
}

/** Stands for one wording of one entry. */
export function keyOf(entry: TieredEntry): string {
  return hashOf(wordingOf(entry), 16);
}

function wordingOf({ tier, id, kind, text }: TieredEntry): string {
  return `${tier}\n${id}\n${kind}\n${text}`;
}

/** Changes whenever the texts to search may have. A lesson's new evidence or rank does not change it. */
export function wordingStamp(project: Project): string {
  const lessons = visibleLessons(project).filter(isLive).map(wordingOf).sort();
  return [storeState(project), project.store.stamp(ENTRIES), project.global.stamp(ENTRIES), ...lessons].join('\n');
}

export function isEmbedded(project: Project, stamp = wordingStamp(project)): boolean {
  const home = indexHome(project);
  return home.text(SYNCED) === `${modelOf(project)} ${stamp}` && home.list(LanceIndex.folderFor(modelOf(project))).length > 0;
}
