import type { Entry, Evidence, Kind, Tier } from '../core/knowledge/entry';
import type { Conflict } from '../core/lessons/conflicts';
import type { Pattern } from '../core/patterns/pattern';
import type { Summary } from '../core/score/summary';
import type { Score } from '../core/score/types';
import type { Episode } from '../core/teams/episode';
import type { AgentPerformance, TeamPattern } from '../core/teams/resources';
import type { RunEvent, RunStatus } from '../core/teams/run-status';
import type { Digest } from '../core/trajectory/digest';
import type { Problem, Trajectory } from '../core/trajectory/types';
import type { AgentState, Comparison, FederationOverview, ImpactReport, Incoming } from './reports';

export interface LiveSession {
  sessionId: string;
  agent: string;
  turns: number;
  endedAt: string;
  /** Provisional: the session has not ended. */
  score?: number;
  stuck?: string;
}

export interface Status {
  name: string;
  store: 'absent' | 'approved' | 'foreign';
  /** What the worker is doing, while it is more than a moment's work. */
  busy?: string;
  error?: string;
  summary: Summary;
  line: string;
  live?: LiveSession;
  /** An agent CLI that is running in one of the editor's terminals. */
  terminalAgent?: string;
  formatWarning?: string;
  pendingTeamLessons: number;
}

export interface EntryView extends Pick<
  Entry,
  'id' | 'kind' | 'text' | 'status' | 'reason' | 'origin' | 'pinned' | 'sessions' | 'wastedCalls'
> {
  tier: Tier;
  /** Where the query's words stand in the text, as [start, end) pairs. */
  marks: [number, number][];
  isClipped: boolean;
  lastSeen?: string;
  evidence: Evidence[];
}

export interface SessionRow extends Pick<
  Digest,
  'sessionId' | 'title' | 'agent' | 'timestamp' | 'domain' | 'outcome' | 'turns' | 'failures'
> {
  repeated: number;
  score: number | null;
}

export interface Overview {
  summary: Summary;
  mistakes: EntryView[];
  proposals: EntryView[];
  commands: EntryView[];
  /** The recent sessions, oldest first. */
  sessions: SessionRow[];
  isConnected: boolean;
}

export interface PatternsView extends Pick<Summary, 'sessionsByDomain' | 'modes'> {
  patterns: Pattern[];
  /** How often each tool was followed by each, in the order of TOOLS. */
  flow: number[][];
}

export interface SessionQuery {
  text?: string;
  onlyFlagged?: boolean;
  pages?: number;
}

export interface SessionsView {
  rows: SessionRow[];
  total: number;
}

export interface SessionView {
  trajectory: Trajectory;
  title: string;
  score?: Score;
  /** The lessons whose mistakes it made. */
  lessons: EntryView[];
}

export interface ViewQuery {
  text: string;
  kind?: Kind;
  tier?: Tier;
  showEnded?: boolean;
}

export interface KnowledgeView {
  entries: EntryView[];
  total: number;
  note?: string;
}

export interface AgentsView {
  agents: AgentState[];
  impact: ImpactReport;
  comparison: Comparison[];
}

export interface TeamsView {
  patterns: TeamPattern[];
  agents: AgentPerformance[];
  episodes: Episode[];
  run?: RunStatus;
  events: RunEvent[];
}

export interface FederationView extends FederationOverview {
  team: Incoming[];
  skipped: Problem[];
}

export interface Warning extends Conflict {
  path: string;
}

export interface CliPlace {
  path: string;
  launcher: string;
  exists: boolean;
  isOnPath: boolean;
}
