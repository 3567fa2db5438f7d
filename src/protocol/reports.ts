import type { Impact, Kind } from '../core/knowledge/entry';
import type { Estimate } from '../core/statistics';

export type Agent = 'claude' | 'codex' | 'copilot' | 'gemini' | 'cursor';
export type PriorsPlace = 'personal' | 'shared';

export interface ImpactReport {
  /** Observations: other things change over time too, so they show no cause. */
  lessons: (Impact & { id: string; text: string; helps: boolean | null })[];
  /** Sessions were assigned at random, so this difference can show one. */
  experiment: { share: number; briefed: number; withheld: number; wastedCallsSaved: Estimate | null };
}

export interface Comparison {
  agent: string;
  model: string | null;
  sessions: number;
  success: Estimate | null;
  /** Means by session, where the logs give them. */
  wastedCalls: Estimate | null;
  tokens: Estimate | null;
  costUsd: Estimate | null;
}

/** For each agent named, where its priors go, or null to disconnect it. */
export type Wish = Partial<Record<Agent, PriorsPlace | null>>;

export interface Preview {
  files: { path: string; diff: string }[];
  /** What the priors add to each session. */
  tokens: number;
  priors: string;
  notes: string[];
  /** Identifies this very change, so that a yes applies to nothing else. */
  id: string;
}

export interface AgentState {
  agent: Agent;
  label: string;
  detected: boolean;
  connected?: PriorsPlace;
}

export interface GlobalItem {
  id: string;
  text: string;
  reason: string;
  isDemoted: boolean;
}

export interface FederationOverview {
  projects: { path: string; note: string; chains: { text: string; z: number }[] }[];
  patterns: GlobalItem[];
  lessons: GlobalItem[];
}

export interface Incoming {
  id: string;
  kind: Kind;
  text: string;
  path: string;
  /** Names this very wording, so that approving it cannot approve a later edit. */
  ref: string;
  state: 'pending' | 'approved' | 'rejected';
  /** The wording that was approved before. */
  previous?: string;
  warning?: string;
}
