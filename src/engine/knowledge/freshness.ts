import { modelOf } from '../../storage/model-files';
import { LanceIndex, SEARCH_INDEX } from '../../storage/lance-index';
import type { Project } from '../../storage/project';
import type { RecordFolder } from '../../storage/record-folder';
import { storeState } from '../../storage/trust';
import { knowledgeStamp } from './visible';

/** Holds the model and the knowledge stamp that the search index was last brought up to. */
export const SYNCED = `${SEARCH_INDEX}/synced`;

/** One index covers both tiers, so that their scores compare. A project with no store uses the global tier's. */
export function indexHome(project: Project): RecordFolder {
  return storeState(project) === 'approved' ? project.store : project.global;
}

export function isEmbedded(project: Project, stamp = knowledgeStamp(project)): boolean {
  const home = indexHome(project);
  return home.text(SYNCED) === `${modelOf(project)} ${stamp}` && home.list(LanceIndex.folderFor(modelOf(project))).length > 0;
}
