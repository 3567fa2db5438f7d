import { isLesson, isLive, type TieredEntry } from '../../core/knowledge/entry';
import type { Project } from '../../storage/project';
import { isEmbedded, wordingStamp } from './freshness';
import { Segment } from './segment';
import { knowledgeStamp, visibleEntries } from './visible';

// Lessons change with every session. From this size on, the other entries are not indexed again each time.
const BULK_APART_FROM = 2000;

/** What is known about one state of the knowledge base. */
export interface Corpus {
  stamp: string;
  wording: string;
  entries: TieredEntry[];
  inMemory: Segment;
  /** Set once the index covers these entries. */
  model?: string;
}

/** The knowledge base as it is now, with all that is still true of the `previous` state. */
export function currentCorpus(project: Project, previous: Corpus | undefined): Corpus {
  const stamp = knowledgeStamp(project);
  if (stamp === previous?.stamp) return previous;
  const wording = wordingStamp(project);
  const live = visibleEntries(project).filter(isLive);
  const bulk = live.filter((entry) => !isLesson(entry));
  const below = bulk.length < BULK_APART_FROM ? undefined : Segment.of(bulk, previous?.inMemory.below);
  const top = below ? live.filter(isLesson) : live;
  return {
    stamp,
    wording,
    entries: below ? [...bulk, ...top] : live,
    inMemory: Segment.of(top, previous?.inMemory, below),
    model: wording === previous?.wording && isEmbedded(project, wording) ? previous.model : undefined,
  };
}
