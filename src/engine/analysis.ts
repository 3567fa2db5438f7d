import { version } from '../../package.json';
import { statusLine } from '../core/briefing/status-line';
import { EMPTY_SUMMARY, type Summary } from '../core/score/summary';
import type { Pattern } from '../core/patterns/pattern';
import type { Digest } from '../core/trajectory/digest';
import { currentSnapshot, INDEX, lastSnapshot, readDigests, readHistory, readPatterns } from '../storage/analysis-index';
import type { Project } from '../storage/project';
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

// The editor asks for these several times after each change.
let lastHistory: { stamp: string; recent: Digest[] } | undefined;

/** The latest sessions, oldest first. */
export async function recentDigestsOf(project: Project): Promise<Digest[]> {
  if ((await summaryOf(project)).sessions === 0) return [];
  const stamp = project.key + project.store.stamp(INDEX.history);
  if (lastHistory?.stamp !== stamp) lastHistory = { stamp, recent: readHistory(project.store)?.recent ?? [] };
  return lastHistory.recent;
}

/** Every session, oldest first. */
export async function digestsOf(project: Project): Promise<Digest[]> {
  return (await summaryOf(project)).sessions > 0 ? readDigests(project.store) : [];
}
