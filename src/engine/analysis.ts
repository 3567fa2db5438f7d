import { version } from '../../package.json';
import { statusLine } from '../core/briefing/status-line';
import { EMPTY_SUMMARY, type Summary } from '../core/score/summary';
import type { Pattern } from '../core/patterns/pattern';
import type { Digest } from '../core/trajectory/digest';
import { currentSnapshot, INDEX, lastSnapshot, readHistory, readPatterns } from '../storage/analysis-index';
import type { Project } from '../storage/project';
import { remembered } from '../storage/remembered';
import { storeState } from '../storage/trust';

/** The project's figures, rebuilding the index first if it has to. An absent or unapproved store has none. */
export async function summaryOf(project: Project): Promise<Summary> {
  if (storeState(project) !== 'approved') return EMPTY_SUMMARY;
  const current = currentSnapshot(project.store);
  if (current) return current.summary;
  const { updateSessions } = await import('./sessions/update');
  return (await updateSessions(project, () => undefined)).snapshot.summary;
}

/** For callers that must never wait: the figures as last written. */
export function lastSummaryOf(project: Project): Summary {
  return (storeState(project) === 'approved' ? lastSnapshot(project.store)?.summary : undefined) ?? EMPTY_SUMMARY;
}

export function statusLineOf(summary: Summary): string {
  return statusLine(summary, version);
}

export async function patternsOf(project: Project): Promise<Pattern[]> {
  return (await summaryOf(project)).sessions > 0 ? readPatterns(project.store) : [];
}

/** The latest sessions, oldest first. */
export async function recentDigestsOf(project: Project): Promise<Digest[]> {
  if ((await summaryOf(project)).sessions === 0) return [];
  return remembered(project.store, INDEX.history, () => readHistory(project.store)?.recent ?? []);
}

/** Every session, oldest first. */
export async function digestsOf(project: Project): Promise<Digest[]> {
  const recent = await recentDigestsOf(project);
  return recent.length > 0
    ? [...remembered(project.store, INDEX.archive, () => project.store.lines<Digest>(INDEX.archive)), ...recent]
    : [];
}
