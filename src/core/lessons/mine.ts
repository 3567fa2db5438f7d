import { groupBy, sumBy } from '../collections';
import { hashOf } from '../hash';
import type { Entry, Evidence, Exposure, Impact } from '../knowledge/entry';
import { clip, code } from '../text/format';
import { sessionsIn, type Draft, type NotedSession, type Rule, type Seen } from './rule';
import { withLatelyFailing } from './lately';
import { RULES } from './rules';

const HALF_LIFE_SESSIONS = 100;
const EVIDENCE_KEPT = 8;
const DELIVERIES_TO_JUDGE = 5;

/** Whether a project path is on this disk now. */
export type OnDisk = (path: string) => boolean;

/**
 * The lessons that a history supports, oldest session first. `previous` carries what mining cannot know:
 * the user's decisions, which files were once on this disk, and lessons whose evidence has aged out.
 */
export function mineLessons(history: NotedSession[], previous: Entry[], onDisk: OnDisk): Entry[] {
  const before = new Map(previous.map((entry) => [entry.id, entry]));
  const observed = history.flatMap((session, order) =>
    session.notes.sightings.map((sighting): Seen => ({ ...sighting, session, order })),
  );
  const surveyed = RULES.flatMap((rule) => rule.survey?.(history) ?? []);
  const lessons = new Map<string, Entry>();
  for (const [key, seen] of groupBy([...observed, ...surveyed], (sighting) => sighting.key)) {
    const rule = RULES.find(({ name }) => key.startsWith(`${name}:`));
    const draft = rule?.conclude(seen, history);
    if (!rule || !draft) continue;
    const lesson = toLesson(rule, draft, seen, history);
    const old = before.get(lesson.id);
    lessons.set(lesson.id, withDecisions(checkedOnDisk(lesson, old, onDisk), old));
  }
  for (const old of previous) {
    const current = lessons.get(old.id);
    if (old.status === 'active' && (!current || current.status === 'candidate') && isStillFollowed(old, history))
      lessons.set(old.id, checkedOnDisk(old, old, onDisk));
    else if (!current && (old.pinned || old.edited || old.approved || old.status === 'dismissed')) lessons.set(old.id, old);
  }
  return [...lessons.values()];
}

function toLesson(rule: Rule, draft: Draft, seen: Seen[], history: NotedSession[]): Entry {
  const { kind, text, status = 'active', reason, worth = 1, ...facts } = draft;
  const { key = '', scope, order: firstOrder = 0 } = seen[0] ?? {};
  const id = `l-${hashOf(key, 8)}`;
  const hit = new Set(seen.map(({ order }) => order));
  // The first session could not have known better.
  const wastedCalls = Math.round(sumBy(seen, ({ order, wasted }) => (order > firstOrder ? wasted : 0)));
  const isMistake = seen.some(({ wasted }) => wasted > 0);
  const applies = (session: NotedSession, order: number): boolean =>
    hit.has(order) || (scope !== undefined && session.scopes.includes(scope));
  // A lesson that works removes its own evidence, so being delivered and followed keeps it young.
  const lastSighting = history.findLastIndex(
    (session, order) => hit.has(order) || (session.delivered?.includes(id) && applies(session, order)),
  );
  const impact = impactOf(id, history, isMistake ? hit : new Set(), applies, firstOrder);
  const age = history.length - 1 - lastSighting;
  const weight =
    (wastedCalls + worth * sessionsIn(seen)) * 0.5 ** (age / HALF_LIFE_SESSIONS) * (impact && doesNotHelp(impact) ? 0.4 : 1);
  const lastSeen = history[lastSighting]?.timestamp ?? '';
  const mined = {
    rule: rule.name,
    key,
    scope,
    ...facts,
    trigger: withLatelyFailing(facts.trigger, seen, history),
    lastSeen,
    weight: Number(weight.toFixed(3)),
    evidence: evidenceOf(seen),
    impact,
  };
  return { id, kind, text, origin: 'mined', status, reason, updatedAt: lastSeen, sessions: sessionsIn(seen), wastedCalls, mined };
}

function evidenceOf(seen: Seen[]): Evidence[] {
  const onePerSession = [...new Map(seen.map((sighting) => [sighting.order, sighting])).values()];
  return onePerSession
    .slice(-EVIDENCE_KEPT)
    .reverse()
    .map(({ session, step, command, cause, words }) => ({
      sessionId: session.sessionId,
      step,
      at: session.timestamp,
      note: clip(command ?? cause?.file ?? cause?.subject ?? words?.join(', ') ?? '', 120),
    }));
}

function impactOf(
  id: string,
  history: NotedSession[],
  hit: Set<number>,
  applies: (session: NotedSession, order: number) => boolean,
  firstOrder: number,
): Impact | undefined {
  const firstDelivery = history.findIndex(({ delivered }) => delivered?.includes(id));
  if (firstDelivery < 0) return undefined;
  const exposure = (counts: (session: NotedSession, order: number) => boolean): Exposure => {
    const orders = history.flatMap((session, order) =>
      order > firstOrder && counts(session, order) && applies(session, order) ? order : [],
    );
    return { sessions: orders.length, repeats: orders.filter((order) => hit.has(order)).length };
  };
  const wasTold = ({ delivered }: NotedSession): boolean => delivered?.includes(id) ?? false;
  return {
    delivered: history.filter(wasTold).length,
    before: exposure((_, order) => order < firstDelivery),
    since: exposure(wasTold),
  };
}

export function doesNotHelp({ before, since }: Impact): boolean {
  if (since.sessions < DELIVERIES_TO_JUDGE || since.repeats < 2) return false;
  return since.repeats / since.sessions >= (before.sessions > 0 ? (0.8 * before.repeats) / before.sessions : 0.5);
}

function isStillFollowed({ id, mined }: Entry, history: NotedSession[]): boolean {
  const hasAgedOut = !history.some(({ sessionId }) => mined?.evidence.at(-1)?.sessionId === sessionId);
  const predatesHistory = (mined?.evidence.at(-1)?.at ?? '') < (history[0]?.timestamp ?? '');
  return (
    hasAgedOut &&
    predatesHistory &&
    history.some(({ delivered, scopes }) => delivered?.includes(id) && scopes.includes(mined?.scope ?? ''))
  );
}

/** A file that was never on this disk says nothing: the history may come from another machine or branch. */
function checkedOnDisk(lesson: Entry, old: Entry | undefined, onDisk: OnDisk): Entry {
  if (!lesson.mined) return lesson;
  const { reliesOn = [], absent } = lesson.mined;
  const seenOnDisk = reliesOn.filter((path) => old?.mined?.seenOnDisk?.includes(path) || onDisk(path));
  const vanished = seenOnDisk.find((path) => !onDisk(path));
  const reason = vanished ? `${code(vanished)} is gone.` : absent && onDisk(absent) ? `${code(absent)} exists now.` : undefined;
  const mined = { ...lesson.mined, seenOnDisk: seenOnDisk.length > 0 ? seenOnDisk : undefined, diskReason: reason };
  return reason && lesson.status !== 'dismissed' ? { ...lesson, mined, status: 'retired', reason } : { ...lesson, mined };
}

function withDecisions(lesson: Entry, old: Entry | undefined): Entry {
  if (!old) return lesson;
  const { pinned, edited, approved } = old;
  const isVouchedFor = (pinned || edited || approved) && lesson.status !== 'retired';
  const status =
    old.status === 'dismissed' || (old.status === 'dropped' && !isVouchedFor)
      ? old.status
      : isVouchedFor
        ? 'active'
        : lesson.status;
  return { ...lesson, pinned, edited, approved, status, text: edited ? old.text : lesson.text };
}
