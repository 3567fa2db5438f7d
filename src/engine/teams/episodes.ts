import { compareText } from '../../core/collections';
import { UsageError } from '../../core/errors';
import { parseMoment } from '../../core/records';
import { episodeOfSession, episodeSchema, type Episode } from '../../core/teams/episode';
import { AgentResources, type TeamPattern, type Variant } from '../../core/teams/resources';
import { PROBLEM_TYPES, type ProblemType } from '../../core/teams/team';
import type { Problem } from '../../core/trajectory/types';
import { withLock } from '../../storage/lock';
import type { Project } from '../../storage/project';
import { FORMAT_VERSION } from '../../storage/record-folder';
import { ensureStore } from '../../storage/store';
import { storeState } from '../../storage/trust';
import { digestsOf } from '../analysis';
import { readInputFile } from '../input-file';

const EPISODES = 'episodes.jsonl';
const VARIANTS = 'team-variants.jsonl';

function readLog<Line>(project: Project, name: string): Line[] {
  const lines = storeState(project) === 'approved' ? project.store.lines<Line & { version?: number }>(name) : [];
  return lines.filter(({ version = 0 }) => version <= FORMAT_VERSION).map((line) => ({ ...line, version: undefined }));
}

/** Oldest first. A watched session's episode is read off its trajectory, so it follows corrections and `forget`. */
export async function episodesOf(project: Project): Promise<Episode[]> {
  const watched = (await digestsOf(project)).flatMap((digest) => episodeOfSession(digest) ?? []);
  const byId = new Map([...watched, ...readLog<Episode>(project, EPISODES)].map((episode) => [episode.run_id, episode]));
  return [...byId.values()].sort((a, b) => compareText(a.at, b.at));
}

/** A later line for the same run replaces the earlier one. Returns how many runs are new. */
export async function saveEpisodes(project: Project, episodes: Episode[]): Promise<number> {
  if (episodes.length === 0) return 0;
  await ensureStore(project);
  return withLock(project.store, 'episodes', () => {
    const known = new Map(
      readLog<Episode>(project, EPISODES).map((episode) => [episode.run_id, JSON.stringify({ ...episode, at: '' })]),
    );
    const changed = episodes.filter((episode) => known.get(episode.run_id) !== JSON.stringify({ ...episode, at: '' }));
    project.store.append(EPISODES, ...changed.map((episode) => ({ ...episode, version: FORMAT_VERSION })));
    return new Set(changed.map(({ run_id }) => run_id).filter((id) => !known.has(id))).size;
  });
}

export async function reportEpisodes(
  project: Project,
  path: string,
): Promise<{ episodes: number; added: number; skipped: Problem[] }> {
  const { records, skipped } = readInputFile(path, episodeSchema);
  const now = new Date().toISOString();
  const lastOfEach = new Map(records.map((record) => [record.value.run_id, record]));
  for (const record of records.filter((one) => lastOfEach.get(one.value.run_id) !== one)) {
    skipped.push({
      path,
      reason: `${record.where}: replaced by ${lastOfEach.get(record.value.run_id)?.where}, which has the same run_id`,
    });
  }
  const added = await saveEpisodes(
    project,
    [...lastOfEach.values()].map(({ value }) => ({
      ...value,
      source: 'reported',
      at: value.at ?? (/\D/.test(value.run_id) ? parseMoment(value.run_id) : undefined) ?? now,
    })),
  );
  return { episodes: (await episodesOf(project)).length, added, skipped };
}

export async function saveVariant(project: Project, variant: Variant): Promise<void> {
  const isKnown = readLog<Variant>(project, VARIANTS).some(
    ({ problem_type, pattern }) => problem_type === variant.problem_type && pattern === variant.pattern,
  );
  if (isKnown || variant.pattern === variant.parent) return;
  await ensureStore(project);
  project.store.append(VARIANTS, { ...variant, version: FORMAT_VERSION });
}

export function resourcesOf(project: Project, type: ProblemType, episodes: Episode[]): AgentResources {
  return new AgentResources(type, episodes, readLog<Variant>(project, VARIANTS));
}

export function teamPatterns(project: Project, episodes: Episode[]): TeamPattern[] {
  return PROBLEM_TYPES.flatMap((type) =>
    resourcesOf(project, type, episodes)
      .patterns()
      .sort((a, b) => (b.ucb ?? -1) - (a.ucb ?? -1)),
  );
}

export async function proposeTeam(project: Project, type: ProblemType, episodes?: Episode[]): Promise<TeamPattern> {
  const proposal = resourcesOf(project, type, episodes ?? (await episodesOf(project))).propose();
  if (!proposal) throw new UsageError(`There is no team for ${type}.`);
  return proposal;
}
