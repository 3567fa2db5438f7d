import { unique } from '../collections';
import { hashOf } from '../hash';
import type { Entry } from '../knowledge/entry';
import type { CommandNote } from '../lessons/rule';
import type { Pattern } from '../patterns/pattern';

export type ChainEvidence = Pick<
  Pattern,
  'domain' | 'chain' | 'occurrences' | 'sessions' | 'rated' | 'successRate' | 'rateWithout' | 'z'
>;

/** What a project tells the global tier: counts and hashes. None of its words leave it. */
export interface Contribution {
  chains: ChainEvidence[];
  /** Hashes of the portable wordings of its active lessons. */
  holds: string[];
  /** Hashes of the lessons that it retired or dismissed, and of the commands that work in it. */
  contradicts: string[];
}

const PATH_LIKE = /[\w.~-]*[/\\][\w.-]|\b[\w-]+\.[a-z]{1,5}\b/i;
/** Other rules describe one project's layout and scripts, however alike two projects look. */
const PORTABLE_RULES = new Set(['command', 'tool', 'directory', 'lint', 'request']);

export function namesAPath(text: string): boolean {
  return PATH_LIKE.test(text.replace(/\b(?:e\.g|i\.e|and\/or|node\.js)\b/gi, ''));
}

/** The wordings in which a lesson could be told to other projects, the most specific first. */
export function portableTexts({ text, origin, status, mined }: Entry): string[] {
  const isPortable = mined
    ? PORTABLE_RULES.has(mined.rule) && (mined.rule !== 'command' || mined.general !== undefined)
    : origin === 'user' || origin === 'agent';
  return status === 'active' && isPortable
    ? [text, mined?.general ?? ''].filter((wording) => wording && !namesAPath(wording))
    : [];
}

/** The hashes under which another project can contradict a lesson. */
export function contradictionHashes({ text, mined }: Pick<Entry, 'text' | 'mined'>): string[] {
  const [program, ...rest] = mined?.trigger?.command ?? [];
  return [mined?.key ?? text, ...(program ? [`works ${program} ${rest.at(-1) ?? ''}`] : [])].map((claim) => hashOf(claim));
}

export function contributionOf(patterns: Pattern[], lessons: Entry[], commands: CommandNote[]): Contribution {
  const working = commands
    .filter(({ passes }) => passes > 0)
    .flatMap(({ words: [program, ...rest] }) => ['', ...rest.slice(0, 3)].map((word) => `works ${program} ${word}`));
  const withdrawn = lessons
    .filter(({ status }) => status === 'retired' || status === 'dismissed')
    .map(({ mined, text }) => mined?.key ?? text);
  return {
    chains: patterns
      .filter(({ variance }) => variance > 0)
      .map(({ domain, chain, occurrences, sessions, rated, successRate, rateWithout, z }) => ({
        domain,
        chain,
        occurrences,
        sessions,
        rated,
        successRate,
        rateWithout,
        z,
      })),
    holds: lessons
      .flatMap(portableTexts)
      .map((text) => hashOf(text))
      .sort(),
    contradicts: unique([...working, ...withdrawn])
      .map((claim) => hashOf(claim))
      .sort(),
  };
}
