import { isLesson } from '../../core/knowledge/entry';
import { formatChain } from '../../core/patterns/chains';
import type { Pattern } from '../../core/patterns/pattern';
import { counted, percent } from '../../core/text/format';
import type { FederationOverview } from '../../protocol/reports';
import { readLessons } from '../../storage/entries';
import { activeGlobalPatterns, patternKey, readGlobalPatterns } from '../../storage/global-patterns';
import type { Project } from '../../storage/project';
import { membersOf } from './federate';

const CHAINS_A_PROJECT = 3;

export function globalPatternsOf(project: Project): Pattern[] {
  return activeGlobalPatterns(project);
}

export function federationOverview(project: Project): FederationOverview {
  const { patterns, demoted } = readGlobalPatterns(project);
  return {
    projects: membersOf(project).map(({ path = 'a project on another machine', problem, contribution }) => ({
      path,
      note: problem
        ? `Skipped: ${problem}`
        : contribution
          ? `${counted(contribution.chains.length, 'tested chain')}`
          : 'Contributes nothing',
      chains: (contribution?.chains ?? [])
        .slice(0, CHAINS_A_PROJECT)
        .map(({ chain, successRate, z }) => ({ text: `${formatChain(chain)} (${percent(successRate)})`, z })),
    })),
    patterns: patterns
      .filter(({ foldedUnder }) => !foldedUnder)
      .map((pattern) => ({
        id: patternKey(pattern),
        text: `${formatChain(pattern.chain)} ${pattern.effect} in ${pattern.domain}: ${percent(pattern.successRate)} against ${percent(pattern.rateWithout)}`,
        reason: `Holds in ${pattern.projects} projects, and is contradicted in none.`,
        isDemoted: demoted.includes(patternKey(pattern)),
      })),
    lessons: readLessons(project.global)
      .filter(isLesson)
      .map(({ id, text, reason = 'Added by you.', status }) => ({ id, text, reason, isDemoted: status === 'dismissed' })),
  };
}
