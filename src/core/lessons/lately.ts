import { sumBy, unique } from '../collections';
import type { Trigger } from '../knowledge/entry';
import { inFolder, sessionsIn, type CommandNote, type NotedSession, type Seen } from './rule';

const LATEST_USES = 5;

/** Adds the checks that failed most times in their latest sessions, in at least two of them for this lesson's cause. */
export function withLatelyFailing(trigger: Trigger | undefined, seen: Seen[], history: NotedSession[]): Trigger | undefined {
  if (!trigger?.cause || trigger.command || trigger.path) return trigger;
  const lately = unique(seen.flatMap(({ failed }) => failed ?? [])).filter((command) => {
    const own = seen.filter(({ failed }) => failed === command);
    if (sessionsIn(own) < 2) return false;
    const uses = latestUses(command, history);
    const explained = own.filter(({ order }) => uses.has(order));
    return sessionsIn(explained) >= 2 && sumBy(uses.values(), ({ failures, passes }) => failures - passes) > 0;
  });
  return lately.length > 0 ? { ...trigger, lately } : trigger;
}

/** By the session's place in the history. */
function latestUses(command: string, history: NotedSession[]): Map<number, CommandNote> {
  const uses = new Map<number, CommandNote>();
  for (let order = history.length - 1; order >= 0 && uses.size < LATEST_USES; order--) {
    const note = history[order]?.notes.commands.find((own) => inFolder(own.folder, own.command) === command);
    if (note) uses.set(order, note);
  }
  return uses;
}
