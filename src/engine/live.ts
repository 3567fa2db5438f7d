import { compareText } from '../core/collections';
import { stuckLoop } from '../core/teams/auditor';
import type { Digest } from '../core/trajectory/digest';
import type { LiveSession } from '../protocol/views';
import type { Project } from '../storage/project';
import { readTrajectory } from '../storage/trajectories';
import { recentDigestsOf } from './analysis';

/** A session counts as running until its log has been still for this long. */
export const LIVE_MS = 3 * 60_000;

/** The session that was active last, which need not be the one that began last. One dated in the future is passed over. */
export async function latestSessionOf(project: Project): Promise<Digest | undefined> {
  const past = (await recentDigestsOf(project)).filter(({ endedAt }) => Date.parse(endedAt) < Date.now() + LIVE_MS);
  return past.sort((a, b) => compareText(a.endedAt, b.endedAt)).at(-1);
}

export async function liveSessionOf(project: Project): Promise<LiveSession | undefined> {
  const latest = await latestSessionOf(project);
  if (!latest || Date.now() - Date.parse(latest.endedAt) > LIVE_MS) return undefined;
  const { sessionId, agent, score, turns, endedAt } = latest;
  return {
    sessionId,
    agent,
    turns,
    endedAt,
    score: score?.value,
    stuck: stuckLoop(readTrajectory(project.store, sessionId)?.steps ?? []),
  };
}
