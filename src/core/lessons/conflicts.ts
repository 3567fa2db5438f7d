import type { Entry } from '../knowledge/entry';
import { describeCall } from '../trajectory/call';
import { risksOf } from './predict';

export interface Conflict {
  /** Counted from 0. */
  line: number;
  lessonId: string;
  lesson: string;
}

const WARNS_AGAINST = /\b(?:never|not|avoid|instead of|no|fails?|wrong)\b[^.;]*$|n't[^.;]*$/i;

/** Lines of the user's own instructions that tell agents to do what a lesson says will fail. */
export function findConflicts(instructions: string, lessons: Entry[]): Conflict[] {
  // A check that often fails is still right to ask for.
  const active = lessons.filter(({ status, mined }) => status === 'active' && !mined?.trigger?.lately);
  let isFenced = false;
  let isOurs = false;
  return instructions.split('\n').flatMap((text, line) => {
    if (/^\s*(?:```|~~~)/.test(text)) isFenced = !isFenced;
    if (text.startsWith('<!-- nightshift:')) isOurs = text.includes(':begin');
    if (isOurs || text.length > 2000) return [];
    const quoted = [...text.matchAll(/`([^`]+)`/g)].filter(({ index }) => !WARNS_AGAINST.test(text.slice(0, index)));
    const snippets = isFenced ? [text.replace(/^\s*\$ /, '')] : quoted.map((match) => match[1] ?? '');
    const calls = snippets.flatMap((snippet) => [describeCall('bash', snippet), describeCall('read', snippet)]);
    const [lesson] = calls.flatMap((call) => risksOf(call, active, { folder: '.' }));
    return lesson ? { line, lessonId: lesson.id, lesson: lesson.text } : [];
  });
}
