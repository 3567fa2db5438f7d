import { memoised } from '../collections';
import { bestFirst, type Entry } from '../knowledge/entry';
import { formatChain } from '../patterns/chains';
import type { Pattern } from '../patterns/pattern';
import type { Summary } from '../score/summary';
import { COMPONENTS } from '../score/types';
import { clip, counted, oneLine, percent } from '../text/format';

const PRIORS_LIMIT = 2800;
const CHARACTERS_A_TOKEN = 4;
const LONGEST_LESSON = 320;
const MOST_COMMANDS = 5;
const TRENDS = { up: 'rising', down: 'falling', flat: 'steady' };

export interface Priors {
  text: string;
  tokens: number;
  lessonIds: string[];
}

export interface PriorsInput {
  summary: Summary;
  lessons: Entry[];
  /** Chains that hold across the user's projects, and that this project's own evidence does not override. */
  globalPatterns: Pattern[];
  includeTentative: boolean;
}

/** Stored text as one inert line: it can open no comment, tag, link, import or section in an instruction file. */
export function asPlainLine(text: string, limit = LONGEST_LESSON): string {
  const visible = /[^ -~]/.test(text) ? text.replace(/\p{Cf}/gu, '') : text;
  const spans = clip(oneLine(visible), limit)
    .replace(/<!--|-->|<(?=\/?nightshift)/gi, '')
    .split('`');
  const isCode = (index: number): boolean => index % 2 === 1 && index < spans.length - 1;
  const inert = spans.map((span, index) =>
    isCode(index)
      ? span
      : span
          .replace(/<(?=\S)/g, '&lt;')
          .replace(/\]\(/g, '] (')
          .replace(/(?<=^|\s)@[^\s]+/g, '`$&`'),
  );
  return inert.join('`');
}

export function composePriors({ summary, lessons, globalPatterns, includeTentative }: PriorsInput): Priors {
  const active = bestFirst(lessons.filter(({ status }) => status === 'active'));
  const commands = active.filter(({ mined }) => mined?.rule === 'check').slice(0, MOST_COMMANDS);
  const chains = chooseChains(summary, globalPatterns, includeTentative).map(describeChain);
  if (active.length === 0 && chains.length === 0 && summary.sessions === 0) return { text: '', tokens: 0, lessonIds: [] };

  const bulletOf = memoised(100, (text) => `- ${asPlainLine(text)}`);
  const render = (chosen: Entry[]): string => {
    const bullets = (entries: Entry[]): string[] => entries.map(({ text }) => bulletOf(text));
    const section = (title: string, lines: string[]): string[] =>
      lines.length > 0 ? [[`### ${title}`, ...lines].join('\n')] : [];
    return [
      '## Session Priors',
      ...section('Lessons from earlier sessions', bullets(chosen.filter((lesson) => !commands.includes(lesson)))),
      ...section('Commands that work here', bullets(chosen.filter((lesson) => commands.includes(lesson)))),
      ...section(`Tool chains in ${summary.likelyDomain}`, chains),
      ...closingLines(summary),
    ].join('\n\n');
  };
  // The commands come first in the budget, after what the user pinned: they are short and needed in every session.
  const byPriority = new Set([
    ...active.filter(({ pinned }) => pinned),
    ...commands.slice(0, 3),
    ...active.filter((lesson) => lesson.mined?.rule !== 'check' || commands.includes(lesson)),
  ]);
  let chosen: Entry[] = [];
  for (const lesson of [...byPriority].slice(0, 60))
    if (render([...chosen, lesson]).length <= PRIORS_LIMIT) chosen = [...chosen, lesson];
  const text = render(chosen);
  return { text, tokens: Math.ceil(text.length / CHARACTERS_A_TOKEN), lessonIds: chosen.map(({ id }) => id) };
}

function chooseChains({ best, worst, likelyDomain }: Summary, globalPatterns: Pattern[], includeTentative: boolean): Pattern[] {
  const pick = (own: Pattern[], effect: Pattern['effect'], count: number): Pattern[] => {
    const borrowed = globalPatterns.filter(
      (pattern) => pattern.domain === likelyDomain && pattern.effect === effect && !pattern.foldedUnder,
    );
    const supported = own.filter(({ evidence }) => evidence === 'supported');
    const ordered = [...supported, ...borrowed, ...(includeTentative ? own : [])];
    return ordered
      .filter(({ chain }, index) => ordered.findIndex((other) => other.chain.join() === chain.join()) === index)
      .slice(0, count);
  };
  return [...pick(best, 'helps', 3), ...pick(worst, 'hurts', 2)];
}

function describeChain({ chain, evidence, effect, successRate, rateWithout, rated, projects }: Pattern): string {
  const name = formatChain(chain);
  if (evidence === 'tentative')
    return `- Unproven${effect === 'hurts' ? ', lower success' : ''}: ${name}, ${Math.round((successRate ?? 0) * rated)} of ${rated} sessions succeeded.`;
  const where = projects ? ` across ${counted(projects, 'project')}` : '';
  return `- ${effect === 'helps' ? 'Prefer' : 'Avoid'} ${name}: ${percent(successRate)} of ${rated} sessions succeeded${where}, against ${percent(rateWithout)} without it.`;
}

function closingLines({ lastDiagnosis: diagnosis, average, trend, weakestDomain, sessions }: Summary): string[] {
  const lines = diagnosis
    ? [
        `Last flagged session (${diagnosis.score}/100, ${COMPONENTS[diagnosis.component].label.toLowerCase()}): ${diagnosis.did} ${diagnosis.better}`,
      ]
    : [];
  if (average !== null)
    lines.push(
      `Average score ${average}/100, ${TRENDS[trend]}; ${weakestDomain} needs most attention (${counted(sessions, 'session')} read).`,
    );
  return lines.length > 0 ? [lines.join('\n')] : [];
}
