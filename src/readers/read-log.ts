import { messageOf, UserError } from '../core/errors';
import type { Session } from '../core/trajectory/types';
import type { Log } from './discover';
import { HEAD_BYTES, LogFile, type Glimpse } from './log-file';
import type { Reader } from './reader';
import { Reading, type ReadingScope } from './reading';
import { READERS } from './registry';

export interface LogContents {
  agent?: string;
  sessions: Session[];
  problems: string[];
  records: number;
  notUnderstood: number;
  /** The failure may pass, as a lock does, so the log is read again next time. */
  retry?: boolean;
}

/** Reads one log. Whatever goes wrong costs only this file, and comes back as a problem. */
export async function readLog({ path, agent }: Pick<Log, 'path' | 'agent'>, scope: ReadingScope): Promise<LogContents> {
  const nothing = (problem: string, retry?: boolean): LogContents => ({
    agent,
    sessions: [],
    problems: [problem],
    records: 0,
    notUnderstood: 0,
    retry,
  });
  let log: LogFile | undefined;
  try {
    const file = (log = new LogFile(path));
    if (file.stats.size === 0) return nothing('the file is empty');
    const reader = agent
      ? READERS.find((candidate) => candidate.agent === agent)
      : (readerOf(file.glimpse(HEAD_BYTES.short)) ?? readerOf(file.glimpse(HEAD_BYTES.long)));
    if (!reader) return nothing('not a log of any agent that NightShift reads');
    const reading = new Reading(reader.agent, file, scope);
    await reader.read(file, reading);
    return { agent: reader.agent, ...sessionsOf(reading), records: reading.records, notUnderstood: reading.notUnderstood };
  } catch (error) {
    if (error instanceof UserError) return nothing(error.message);
    // The parser's own message quotes the file, which may hold secrets.
    return error instanceof SyntaxError
      ? nothing('not valid JSON; it may be half written')
      : nothing(`cannot be read: ${messageOf(error)}`, true);
  } finally {
    log?.close();
  }
}

function readerOf(glimpse: Glimpse): Reader | undefined {
  return READERS.find((reader) => reader.recognises(glimpse));
}

function sessionsOf(reading: Reading): Pick<LogContents, 'sessions' | 'problems'> {
  const recorded = reading.recorders.filter((recorder) => !recorder.isEmpty);
  const placeless = reading.scope.owns ? recorded.filter(({ folder }) => folder === undefined) : [];
  const ours = recorded.filter(
    (recorder) => !placeless.includes(recorder) && !reading.isForeign(recorder.folder) && !recorder.isHousekeeping,
  );
  const problems = ours.length === 0 && reading.mayBeEmpty ? [] : reading.problems();
  if (placeless.length > 0) problems.push('the log does not say which folder it belongs to; read it with `learn --from`');
  if (recorded.length === 0 && !reading.mayBeEmpty) {
    problems.push(
      reading.notUnderstood > 0
        ? 'no prompt or tool call was understood; the format may have changed'
        : 'it holds no prompt or tool call',
    );
  }
  return { sessions: ours.map((recorder) => recorder.finish()), problems };
}
