import type { Pattern } from '../core/patterns/pattern';
import type { Project } from './project';

export const GLOBAL_PATTERNS = 'global-patterns.json';
export const CONTRIBUTION = 'contribution.json';

export interface GlobalPatterns {
  patterns: Pattern[];
  /** Patterns that the user took out of the global set, by `patternKey`. */
  demoted: string[];
}

export function patternKey({ domain, chain }: Pick<Pattern, 'domain' | 'chain'>): string {
  return `${domain}:${chain.join('-')}`;
}

export function readGlobalPatterns({ global }: Project): GlobalPatterns {
  const { patterns = [], demoted = [] } = global.cache<Partial<GlobalPatterns>>(GLOBAL_PATTERNS) ?? {};
  return { patterns, demoted };
}

export function activeGlobalPatterns(project: Project): Pattern[] {
  const { patterns, demoted } = readGlobalPatterns(project);
  return patterns.filter((pattern) => !demoted.includes(patternKey(pattern)));
}
