import { groupBy, sumBy } from '../collections';
import { hashOf } from '../hash';
import type { Entry } from '../knowledge/entry';
import type { Pattern } from '../patterns/pattern';
import { byRank, FALSE_DISCOVERY_RATE } from '../patterns/table';
import { discoveryCutoff, twoSidedP, wilsonInterval } from '../statistics';
import { contradictionHashes, portableTexts, type ChainEvidence, type Contribution } from './contribution';

export const MIN_PROJECTS = 3;
const HOLDS_FROM = 1.96;
const CONTRADICTS_FROM = 1.64;

function combinedZ(zs: number[]): number {
  return zs.length === 0 ? 0 : sumBy(zs, (z) => z) / Math.sqrt(zs.length);
}

/**
 * Each project is its own stratum and has one equal vote (Stouffer's method), and the strongest is left out of the test,
 * so that one large project cannot carry the rest.
 */
export function globalPatterns(contributions: Contribution[]): Pattern[] {
  const groups = groupBy(
    contributions.flatMap(({ chains }) => chains),
    ({ domain, chain }) => `${domain} ${chain.join()}`,
  );
  const tested = [...groups.values()]
    .filter((projects) => projects.length >= MIN_PROJECTS)
    .map((projects) => {
      const sign = Math.sign(combinedZ(projects.map(({ z }) => z)));
      const votes = projects.map(({ z }) => z * sign).sort((a, b) => b - a);
      const holders = votes.filter((vote) => vote >= HOLDS_FROM).length;
      const isAgreed = holders >= MIN_PROJECTS && votes.every((vote) => vote > -CONTRADICTS_FROM);
      return { projects, holders, isAgreed, p: twoSidedP(Math.max(0, combinedZ(votes.slice(1)))) };
    });
  const cutoff = discoveryCutoff(
    tested.map(({ p }) => p),
    FALSE_DISCOVERY_RATE,
  );
  const patterns = tested
    .filter(({ isAgreed, p }) => isAgreed && p <= cutoff)
    .flatMap(({ projects, holders }) => pooled(projects, holders) ?? []);
  for (const pattern of patterns) {
    const isParent = ({ domain, chain, effect }: Pattern): boolean =>
      domain === pattern.domain &&
      effect === pattern.effect &&
      chain.length < pattern.chain.length &&
      pattern.chain.join().includes(chain.join());
    pattern.foldedUnder = patterns.find(isParent)?.chain;
  }
  return patterns.sort(byRank);
}

function pooled(projects: ChainEvidence[], holders: number): Pattern | undefined {
  const [first] = projects;
  const rated = sumBy(projects, (project) => project.rated);
  const weighted = (rate: 'successRate' | 'rateWithout'): number =>
    sumBy(projects, (project) => (project[rate] ?? 0) * project.rated) / rated;
  const z = combinedZ(projects.map((project) => project.z));
  return (
    first && {
      domain: first.domain,
      chain: first.chain,
      occurrences: sumBy(projects, ({ occurrences }) => occurrences),
      sessions: sumBy(projects, ({ sessions }) => sessions),
      rated,
      successRate: weighted('successRate'),
      rateWithout: weighted('rateWithout'),
      interval: wilsonInterval(Math.round(weighted('successRate') * rated), rated),
      checkPassRate: null,
      z,
      excess: z,
      variance: 1,
      evidence: 'supported',
      effect: z > 0 ? 'helps' : 'hurts',
      projects: holders,
    }
  );
}

/**
 * The global lessons after `own` project's turn. A wording is elevated only if three projects arrived at the very same one,
 * so it can hold nothing that is particular to one of them.
 */
export function globalLessons(contributions: Contribution[], own: Entry[], current: Entry[]): Entry[] {
  const holders = (text: string): number => contributions.filter(({ holds }) => holds.includes(hashOf(text))).length;
  const contradicted = new Set(contributions.flatMap(({ contradicts }) => contradicts));
  const stands = (lesson: Entry): boolean =>
    holders(lesson.text) >= MIN_PROJECTS && !contradictionHashes(lesson).some((hash) => contradicted.has(hash));
  const proposals = own.flatMap((lesson) => portableTexts(lesson).map((text) => elevated(lesson, text)));
  const byId = new Map<string, Entry>();
  for (const lesson of [...current, ...proposals]) {
    const isUsersCall = lesson.status === 'dismissed' || lesson.pinned || lesson.edited;
    if (byId.has(lesson.id) || !(isUsersCall || stands(lesson))) continue;
    byId.set(
      lesson.id,
      isUsersCall ? lesson : { ...lesson, reason: `Holds in ${holders(lesson.text)} projects, and is contradicted in none.` },
    );
  }
  return [...byId.values()];
}

function elevated({ kind, updatedAt, mined }: Entry, text: string): Entry {
  const facts = mined && {
    rule: mined.rule,
    key: mined.key,
    scope: mined.scope,
    trigger: mined.trigger,
    personal: true,
    lastSeen: updatedAt,
    weight: 2,
    evidence: [],
  };
  return { id: `g-${hashOf(mined?.key ?? text, 8)}`, kind, text, origin: 'federated', status: 'active', updatedAt, mined: facts };
}
