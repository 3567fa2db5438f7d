import { compareText } from '../collections';
import { inferDomain } from './domain';
import { inferOutcome } from './outcome';
import { addUsage } from './steps';
import type { Correction, Session, Subagent, Trajectory } from './types';

/** Judges a session. The user's correction outranks what was inferred. */
export function toTrajectory(session: Session, correction?: Correction): Trajectory {
  const judged = { domain: inferDomain(session), ...inferOutcome(session) };
  const toolChain = session.steps.map(({ tool }) => tool);
  return corrected({ ...session, ...judged, toolChain, turnsToCompletion: toolChain.length }, correction);
}

export function corrected(trajectory: Trajectory, correction: Correction | undefined): Trajectory {
  if (!correction) return trajectory;
  const { outcome, domain = trajectory.domain } = correction;
  const judgement = outcome ? { outcome, reason: 'Set by the user.', inferredFrom: undefined } : {};
  return { ...trajectory, ...judgement, domain, correction };
}

/** Of two copies of one session, whether the new one should replace the stored one. The order of arrival plays no part. */
export function supersedes(next: Session, stored: Session): boolean {
  const fidelity = ({ source }: Session): number => (!source ? 0 : source.thin ? 1 : 2);
  if (!next.source && !stored.source) return true;
  const order =
    fidelity(next) - fidelity(stored) ||
    compareText(next.endedAt, stored.endedAt) ||
    next.steps.length - stored.steps.length ||
    compareText(stored.source?.path ?? '', next.source?.path ?? '');
  return order >= 0;
}

/** A subagent can be logged twice, in its own file and mirrored in its parent's. The fuller copy stays. */
export function mergeSubagents(...lists: Subagent[][]): Subagent[] {
  const weight = ({ steps, usage }: Subagent): number => steps.length * 2 + (usage ? 1 : 0);
  const byId = new Map<string, Subagent>();
  for (const subagent of lists.flat()) {
    const known = byId.get(subagent.id);
    if (!known || weight(subagent) >= weight(known)) byId.set(subagent.id, subagent);
  }
  return [...byId.values()].sort((a, b) => compareText(a.id, b.id));
}

/** Originals before their forks: by the log's own link, else by the age of the file. */
export function compareLineage(a: Session, b: Session): number {
  const isFork = ({ source }: Session): number => (source?.forkOf ? 1 : 0);
  return (
    isFork(a) - isFork(b) || (a.source?.createdAt ?? 0) - (b.source?.createdAt ?? 0) || compareText(a.sessionId, b.sessionId)
  );
}

export function recordIds({ steps, messages }: Pick<Session, 'steps' | 'messages'>): string[] {
  return [...steps, ...messages].flatMap(({ id }) => id ?? []);
}

/** A fork without the history that it copied. Returns the same object when it copied nothing. */
export function withoutCopied<Fork extends Session>(fork: Fork, known: Set<string>): Fork {
  const isCopy = ({ id }: { id?: string }): boolean => id !== undefined && known.has(id);
  if (!fork.steps.some(isCopy) && !fork.messages.some(isCopy)) return fork;
  const copiedSteps = fork.steps.findLastIndex(isCopy) + 1;
  const messages = fork.messages.filter((message) => !isCopy(message) && message.step >= copiedSteps);
  const copiedMessages = fork.messages.filter((message) => !messages.includes(message));
  const steps = fork.steps.slice(copiedSteps);
  return {
    ...fork,
    steps,
    timestamp: messages[0]?.at ?? fork.timestamp,
    messages: messages.map((message) => ({ ...message, step: message.step - copiedSteps })),
    subagents: steps.some(({ tool }) => tool === 'Task') ? fork.subagents : [],
    usage: copiedMessages.reduce((total, { usage }) => addUsage(total, usage, -1), fork.usage),
    // The logged cost includes the original's.
    costUsd: undefined,
  };
}
