import { setTimeout as sleep } from 'node:timers/promises';
import { learn } from '../engine/learn';
import { openProject } from '../engine/project';

/** Reads what it can in the time allowed; the rest waits for the next `learn`. A held lock costs no more than that time. */
export async function learnWithin(folder: string, withinMs: number): Promise<void> {
  await Promise.race([learn(openProject(folder), { signal: AbortSignal.timeout(withinMs / 2) }), sleep(withinMs)]);
}
