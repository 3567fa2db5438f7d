import { join } from 'node:path';
import { INSTRUCTION_FILES } from '../agents/instruction-files';
import { bestFirst, type TieredEntry } from '../core/knowledge/entry';
import { highlights } from '../core/knowledge/relevance';
import { findConflicts } from '../core/lessons/conflicts';
import { decodeChain } from '../core/patterns/chains';
import { agentPerformance } from '../core/teams/resources';
import { clip } from '../core/text/format';
import { searchTerms } from '../core/text/words';
import type { Digest } from '../core/trajectory/digest';
import { TOOLS } from '../core/trajectory/types';
import type {
  EntryView,
  KnowledgeView,
  Overview,
  PatternsView,
  SessionQuery,
  SessionRow,
  SessionsView,
  SessionView,
  TeamsView,
  ViewQuery,
  Warning,
} from '../protocol/views';
import { readConnections } from '../storage/connections';
import type { Project } from '../storage/project';
import { readIfThere } from '../storage/record-folder';
import { digestsOf, patternsOf, recentDigestsOf, summaryOf } from './analysis';
import type { Searcher } from './knowledge/search';
import { rankedLessons, visibleLessons } from './knowledge/visible';
import { findSession } from './session-records';
import { runEvents, runStatus } from './teams/control';
import { episodesOf, teamPatterns } from './teams/episodes';

const PAGE = 50;
const LONGEST_SHOWN = 1500;

function entryView(
  { id, kind, tier, text: whole, status, reason, origin, pinned, sessions, wastedCalls, mined }: TieredEntry,
  terms: string[] = [],
): EntryView {
  const text = clip(whole, LONGEST_SHOWN);
  const marks = terms.length > 0 ? highlights(text, terms) : [];
  return {
    id,
    kind,
    tier,
    text,
    status,
    reason,
    origin,
    pinned,
    sessions,
    wastedCalls,
    marks,
    isClipped: text !== whole,
    lastSeen: mined?.lastSeen,
    evidence: mined?.evidence ?? [],
  };
}

function rowOf({
  sessionId,
  title,
  agent,
  timestamp,
  domain,
  outcome,
  turns,
  failures,
  repeated = 0,
  score,
}: Digest): SessionRow {
  return { sessionId, title, agent, timestamp, domain, outcome, turns, failures, repeated, score: score?.value ?? null };
}

export async function overviewOf(project: Project): Promise<Overview> {
  const summary = await summaryOf(project);
  const lessons = rankedLessons(project);
  const isCommand = ({ mined }: TieredEntry): boolean => mined?.rule === 'check';
  return {
    summary,
    mistakes: lessons
      .filter((lesson) => !isCommand(lesson) && lesson.status === 'active')
      .slice(0, 5)
      .map((lesson) => entryView(lesson)),
    proposals: lessons
      .filter(({ status }) => status === 'proposed')
      .slice(0, 3)
      .map((lesson) => entryView(lesson)),
    commands: lessons.filter(isCommand).map((lesson) => entryView(lesson)),
    sessions: (await recentDigestsOf(project)).map(rowOf),
    isConnected: Object.keys(readConnections(project).agents).length > 0,
  };
}

export async function patternsViewOf(project: Project): Promise<PatternsView> {
  const flow = TOOLS.map(() => TOOLS.map(() => 0));
  for (const { chain } of await recentDigestsOf(project)) {
    const places = decodeChain(chain).map((tool) => TOOLS.indexOf(tool));
    for (const [at, to] of places.entries()) {
      const row = flow[places[at - 1] ?? -1];
      if (row) row[to] = (row[to] ?? 0) + 1;
    }
  }
  const { sessionsByDomain, modes } = await summaryOf(project);
  return { patterns: await patternsOf(project), sessionsByDomain, modes, flow };
}

/** Newest first. */
export async function sessionsViewOf(
  project: Project,
  { text = '', onlyFlagged = false, pages = 1 }: SessionQuery,
): Promise<SessionsView> {
  const recent = await recentDigestsOf(project);
  const needle = text.trim().toLowerCase();
  const needsAll = needle !== '' || onlyFlagged || pages * PAGE > recent.length;
  const matches = (needsAll ? await digestsOf(project) : recent).filter(
    ({ title, agent, outcome, domain, sessionId, score }) =>
      (!onlyFlagged || score?.diagnosis) &&
      (!needle || `${title} ${agent} ${outcome} ${domain} ${sessionId}`.toLowerCase().includes(needle)),
  );
  return {
    rows: matches
      .slice(-pages * PAGE)
      .reverse()
      .map(rowOf),
    total: needsAll ? matches.length : (await summaryOf(project)).sessions,
  };
}

export async function sessionViewOf(project: Project, sessionId: string): Promise<SessionView> {
  const trajectory = await findSession(project, sessionId);
  const isIt = (digest: Digest): boolean => digest.sessionId === trajectory.sessionId;
  const digest = (await recentDigestsOf(project)).find(isIt) ?? (await digestsOf(project)).find(isIt);
  const lessons = rankedLessons(project).filter(({ mined }) => mined && digest && Object.hasOwn(digest.mistakes, mined.key));
  return { trajectory, title: digest?.title ?? '', score: digest?.score, lessons: lessons.map((lesson) => entryView(lesson)) };
}

/** With no query, the lessons best first and then the newest entries. */
export async function knowledgeViewOf(
  project: Project,
  searcher: Searcher,
  { text, kind, tier, showEnded }: ViewQuery,
): Promise<KnowledgeView> {
  const fits = (entry: TieredEntry): boolean => (!kind || entry.kind === kind) && (!tier || entry.tier === tier);
  const terms = searchTerms(text.slice(0, 4000));
  const total = searcher.entries.length;
  if (showEnded) {
    const ended = visibleLessons(project).filter((entry) => /^(?:retired|dismissed|dropped)$/.test(entry.status) && fits(entry));
    return {
      total,
      entries: ended.map((entry) => entryView(entry, terms)).filter(({ marks }) => terms.length === 0 || marks.length > 0),
    };
  }
  if (text.trim()) {
    const { results, note } = await searcher.search({ text, kind, tier, limit: 25 });
    return { total, note, entries: results.map((entry) => entryView(entry, terms)) };
  }
  const others = searcher.entries
    .filter((entry) => (entry.origin === 'import' || entry.origin === 'run') && fits(entry))
    .slice(-PAGE)
    .reverse();
  return {
    total,
    note: searcher.note,
    entries: [...bestFirst(rankedLessons(project).filter(fits)), ...others].slice(0, 2 * PAGE).map((entry) => entryView(entry)),
  };
}

export async function teamsViewOf(project: Project): Promise<TeamsView> {
  const episodes = await episodesOf(project);
  return {
    patterns: teamPatterns(project, episodes),
    agents: agentPerformance(episodes),
    episodes: episodes.slice(-200),
    run: runStatus(project),
    events: runEvents(project).slice(-30),
  };
}

/** Lines of the user's instruction files that a lesson contradicts. */
export function warningsOf(project: Project): Warning[] {
  const lessons = visibleLessons(project);
  return INSTRUCTION_FILES.map((name) => join(project.checkout, name)).flatMap((path) =>
    findConflicts(readIfThere(path) ?? '', lessons).map((conflict) => ({ path, ...conflict })),
  );
}
