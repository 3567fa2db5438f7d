import { realpathSync } from 'node:fs';
import { parseHookInput, replyFor } from '../agents/hook-protocol';
import { openProject } from '../storage/project';
import { advise } from './advise';

export interface HookCall {
  agent: string;
  /** For agents whose input does not name the event. */
  event?: string;
  input: unknown;
  /** Called at the end of a session, with the time that the agent allows. */
  learn?: (folder: string, withinMs: number) => Promise<void>;
}

// Codex ends the hook after 3 s, the others after our own setting of 10 s.
const TIME_LIMIT_MS: Record<string, number> = { codex: 2500 };

/** Answers one hook call with the text to print, which is empty when there is nothing to say. It never throws. */
export async function answerHook({ agent, event, input, learn }: HookCall): Promise<string> {
  try {
    const call = parseHookInput(agent, event, input, process.env);
    // A node of a team run has the priors in its prompt.
    if (!call || (process.env.NIGHTSHIFT_IN_RUN && call.moment !== 'end' && call.moment.kind === 'start')) return '';
    const cwd = realpathSync.native(call.cwd ?? process.cwd());
    if (call.moment === 'end') await learn?.(cwd, TIME_LIMIT_MS[agent] ?? 6000);
    return call.moment === 'end'
      ? ''
      : replyFor(call, advise(openProject(cwd), { agent, sessionId: call.sessionId, cwd }, call.moment));
  } catch {
    return '';
  }
}
