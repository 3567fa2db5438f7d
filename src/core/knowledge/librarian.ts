import { compareText, groupBy, unique } from '../collections';
import { findConflicts } from '../lessons/conflicts';
import { contentWords } from '../text/words';
import { isLive, type Entry } from './entry';
import { agreeInDetail, hardFacts } from './hard-facts';
import { earlierNeighbours } from './neighbours';
import { dot } from './vector-index';

export const DUPLICATE_COSINE = 0.92;
const DOUBTFUL_COSINE = 0.8;
const SESSIONS_TO_CONFIRM = 3;
const EMPTY_TALK = new Set(
  contentWords(`careful carefully good better best bad well properly right correctly thing things stuff something everything make sure try always remember
    important note work works code write clean quality practice practices follow check fix issue issues problem bug bugs error errors ok done nice keep`),
);

/** One decision of the librarian. `changes` maps entry ids to the fields that change. */
export interface Action {
  action: 'merge' | 'drop' | 'promote';
  reason: string;
  changes: Record<string, Pick<Entry, 'status' | 'reason' | 'confirmedBy'>>;
}

export interface Pair {
  entries: [Entry, Entry];
  similarity: number;
}

export type VectorOf = (entry: Entry) => Float32Array | undefined;

/** What the user vouched for, and what mining maintains, is never taken away. */
function isFixed({ pinned, approved, keep, origin }: Entry): boolean {
  return Boolean(pinned || approved || keep) || origin === 'mined' || origin === 'federated';
}

/** Pairs that state the same hard facts and read alike. Those under the duplicate threshold are for a model to judge. */
export function similarPairs(entries: Entry[], vectorOf: VectorOf): Pair[] {
  const pairs: Pair[] = [];
  for (const block of groupBy(entries.filter(isLive), ({ text }) => hardFacts(text)).values()) {
    if (block.length < 2) continue;
    const vectors = block.map(vectorOf);
    const words = block.map(({ text }) => unique(contentWords(text)).sort());
    const wordings = block.map(({ text }, at) => words[at]?.join(' ') || text);
    const firstWorded = new Map(wordings.map((wording, index) => [wording, index] as const).reverse());
    const neighbours = vectors.some(Boolean) ? earlierNeighbours(words) : [];
    for (const [at, entry] of block.entries()) {
      const [vector, near = []] = [vectors[at], neighbours[at]];
      for (const other of unique([firstWorded.get(wordings[at] ?? '') ?? at, ...near]).filter((candidate) => candidate < at)) {
        const [twin, theirs] = [block[other], vectors[other]];
        const similarity = wordings[other] === wordings[at] ? 1 : vector && theirs ? dot(vector, theirs) : 0;
        if (
          twin &&
          similarity > DOUBTFUL_COSINE &&
          !(isFixed(twin) && isFixed(entry)) &&
          !twin.keep &&
          !entry.keep &&
          agreeInDetail(twin.text, entry.text)
        )
          pairs.push({ entries: [twin, entry], similarity });
      }
    }
  }
  return pairs.sort((a, b) => b.similarity - a.similarity);
}

/** Merges the pairs given, drops the vague and the superseded, and promotes what several sessions confirmed. */
export function planTidying(entries: Entry[], duplicates: Pair[]): Action[] {
  const actions: Action[] = [];
  const gone = new Set<string>();
  const confirmations = new Map(entries.map(({ id, confirmedBy = [] }) => [id, confirmedBy]));
  const drop = (entry: Entry, reason: string): Action['changes'] => (
    gone.add(entry.id),
    { [entry.id]: { status: 'dropped', reason, confirmedBy: entry.confirmedBy } }
  );

  for (const { entries: pair, similarity } of duplicates) {
    const [keep, lose] = pair.toSorted(byWorthKeeping) as [Entry, Entry];
    if (gone.has(keep.id) || gone.has(lose.id)) continue;
    const confirmedBy = unique([keep.id, lose.id].flatMap((id) => confirmations.get(id) ?? []));
    confirmations.set(keep.id, confirmedBy);
    const kept = {
      [keep.id]: { status: keep.status, reason: keep.reason, confirmedBy: confirmedBy.length > 0 ? confirmedBy : undefined },
    };
    actions.push({
      action: 'merge',
      reason: `${lose.id} says the same as ${keep.id} (${similarity.toFixed(2)})`,
      changes: { ...kept, ...drop(lose, `Merged into ${keep.id}.`) },
    });
  }

  const mined = entries.filter(({ origin }) => origin === 'mined');
  const latestValuation = new Map(entries.filter(isValuation).map((entry) => [entry.confirmedBy?.[0], entry]));
  for (const entry of entries.filter((candidate) => isLive(candidate) && !isFixed(candidate) && !gone.has(candidate.id))) {
    const confirmedBy = confirmations.get(entry.id) ?? [];
    const contradiction = entry.status === 'proposed' ? findConflicts(entry.text, mined)[0] : undefined;
    const successor = isValuation(entry) ? latestValuation.get(entry.confirmedBy?.[0])?.id : contradiction?.lessonId;
    if (isVague(entry.text))
      actions.push({
        action: 'drop',
        reason: `${entry.id} is too vague to act on`,
        changes: drop(entry, 'Too vague to act on.'),
      });
    else if (successor && successor !== entry.id) {
      actions.push({
        action: 'drop',
        reason: `${entry.id} is superseded by ${successor}`,
        changes: drop(entry, `Superseded by ${successor}.`),
      });
    } else if (entry.status === 'proposed' && confirmedBy.length >= SESSIONS_TO_CONFIRM) {
      const reason = `Stated in ${confirmedBy.length} separate sessions.`;
      actions.push({
        action: 'promote',
        reason: `${entry.id}: ${reason}`,
        changes: { [entry.id]: { status: 'active', reason, confirmedBy } },
      });
    }
  }
  return actions;
}

function isValuation({ kind, origin }: Entry): boolean {
  return kind === 'valuation' && origin === 'run';
}

function isVague(text: string): boolean {
  return text.length < 80 && !/[`\d/]/.test(text) && contentWords(text).every((word) => EMPTY_TALK.has(word));
}

/** The better established first; between equals, the clearly more specific, else the more recent. */
function byWorthKeeping(a: Entry, b: Entry): number {
  const standing = (entry: Entry): number =>
    (isFixed(entry) ? 4 : 0) + (entry.status === 'active' ? 2 : 0) + (entry.origin === 'user' ? 1 : 0);
  const extraWords = contentWords(b.text).length - contentWords(a.text).length;
  return (
    standing(b) - standing(a) ||
    (Math.abs(extraWords) >= 3 ? extraWords : 0) ||
    compareText(b.updatedAt, a.updatedAt) ||
    extraWords
  );
}
