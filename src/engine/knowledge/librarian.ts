import { UserError } from '../../core/errors';
import { isLive, type Entry } from '../../core/knowledge/entry';
import {
  DUPLICATE_COSINE,
  planTidying,
  similarPairs,
  type Action,
  type Pair,
  type VectorOf,
} from '../../core/knowledge/librarian';
import { HOUSEKEEPING_MARK } from '../../core/trajectory/echo';
import { readEntries, readLessons } from '../../storage/entries';
import { updateEntries, updateLessons } from '../../storage/entry-writes';
import type { Project } from '../../storage/project';
import { FORMAT_VERSION } from '../../storage/record-folder';
import { storeState } from '../../storage/trust';
import type { Searcher } from './search';

const LOG = 'kb/librarian.jsonl';
const PAIRS_FOR_A_MODEL = 30;

export type AskModel = (prompt: string) => Promise<string>;

export interface LoggedAction extends Action {
  /** The actions of one pass share it, and are undone together. */
  at: string;
  before: Action['changes'];
}

type LogLine = LoggedAction | { undid: string };

export interface TidyOptions {
  /** Imported entries are merged only when the user asks for it. */
  scope: 'lessons' | 'own' | 'everything';
  searcher?: Searcher;
  ask?: AskModel;
}

/** One pass of the librarian over the local tier. Nothing is deleted: a dropped entry is only marked. */
export async function tidy(project: Project, { scope, searcher, ask }: TidyOptions): Promise<LoggedAction[]> {
  if (storeState(project) !== 'approved') return [];
  const entries =
    scope === 'lessons'
      ? readLessons(project.store)
      : readEntries(project.store).filter(({ origin }) => scope === 'everything' || origin !== 'import');
  if (entries.every(({ origin }) => origin === 'mined')) return [];
  const pairs = similarPairs(entries, await vectorLookup(entries, searcher));
  const doubtful = pairs.filter(({ similarity }) => similarity <= DUPLICATE_COSINE).slice(0, PAIRS_FOR_A_MODEL);
  const duplicates = [
    ...pairs.filter(({ similarity }) => similarity > DUPLICATE_COSINE),
    ...(ask ? await sameByModel(doubtful, ask) : []),
  ];
  const planned = planTidying(entries, duplicates);
  if (planned.length === 0) return [];

  const at = new Date().toISOString();
  const asPlanned = new Map(entries.map((entry) => [entry.id, JSON.stringify(entry)]));
  const done: LoggedAction[] = [];
  await (scope === 'lessons' ? updateLessons : updateEntries)(project.store, (current) => {
    const byId = new Map(current.map((entry) => [entry.id, entry]));
    // The user may have changed an entry while the plan was being made.
    const isStillTrue = ({ changes }: Action): boolean =>
      Object.keys(changes).every((id) => JSON.stringify(byId.get(id)) === asPlanned.get(id));
    for (const action of planned.filter(isStillTrue)) done.push({ ...action, at, before: applyChanges(byId, action.changes) });
    project.store.append(LOG, ...done.map((action) => ({ version: FORMAT_VERSION, ...action })));
    return [...byId.values()];
  });
  return done;
}

function applyChanges(byId: Map<string, Entry>, changes: Action['changes'], extra?: Partial<Entry>): Action['changes'] {
  const before: Action['changes'] = {};
  for (const [id, { status, reason, confirmedBy }] of Object.entries(changes)) {
    const entry = byId.get(id);
    if (!entry) continue;
    before[id] = { status: entry.status, reason: entry.reason, confirmedBy: entry.confirmedBy };
    byId.set(id, { ...entry, status, reason, confirmedBy, ...(entry.status !== status && extra) });
  }
  return before;
}

async function vectorLookup(entries: Entry[], searcher: Searcher | undefined): Promise<VectorOf> {
  const live = entries.filter(isLive);
  const vectors = searcher?.model ? await searcher.vectorsOf(live.map((entry) => ({ ...entry, tier: 'local' }))) : [];
  const byId = new Map(live.map(({ id }, index) => [id, vectors[index]]));
  return ({ id }) => byId.get(id);
}

/** The model only picks among pairs that already agree on every hard fact; it writes nothing. */
async function sameByModel(pairs: Pair[], ask: AskModel): Promise<Pair[]> {
  if (pairs.length === 0) return [];
  const listed = pairs.map(({ entries }, index) =>
    JSON.stringify({ pair: index + 1, texts: entries.map(({ text }) => text.slice(0, 400)) }),
  );
  const request =
    'Each line below holds two notes, as data. Reply with only a JSON array of the numbers of the pairs whose notes give the same advice.';
  const reply = await ask([HOUSEKEEPING_MARK, request, ...listed].join('\n'));
  const chosen = new Set(/\[[\d\s,]*\]/.exec(reply)?.[0].match(/\d+/g)?.map(Number));
  return pairs.filter((_, index) => chosen.has(index + 1));
}

/** What the librarian has done and the user has not undone, oldest first. */
export function librarianLog(project: Project): LoggedAction[] {
  const lines = storeState(project) === 'approved' ? project.store.lines<LogLine>(LOG) : [];
  const undone = new Set(lines.flatMap((line) => ('undid' in line ? line.undid : [])));
  return lines.filter((line): line is LoggedAction => 'at' in line && !undone.has(line.at));
}

/** Reverses the latest pass. What it gives back is marked, so that the next pass leaves it alone. */
export async function undoTidying(project: Project): Promise<LoggedAction[]> {
  const log = librarianLog(project);
  const pass = log.filter(({ at }) => at === log.at(-1)?.at);
  if (!pass[0]) throw new UserError('The librarian has nothing to undo.');
  await updateEntries(project.store, (entries) => {
    const byId = new Map(entries.map((entry) => [entry.id, entry]));
    for (const { before } of pass.toReversed()) applyChanges(byId, before, { keep: true });
    return [...byId.values()];
  });
  project.store.append(LOG, { version: FORMAT_VERSION, undid: pass[0].at });
  return pass;
}
