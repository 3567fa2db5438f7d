import type { Signal } from './investor';
import type { ProblemType, TeamNode } from './team';

export interface Budget {
  usd: number;
  minutes: number;
  attempts: number;
}

/** What a run will do and may use, as shown before it starts. */
export interface RunPlan {
  task: string;
  problemType: ProblemType;
  team: TeamNode[];
  pattern: string;
  /** The proposed pattern, when the user chose another. */
  proposed?: string;
  cli: 'claude' | 'codex';
  checks: string[];
  setup?: string;
  allowed: string[];
  budget: Budget;
}

export interface RunStatus extends Pick<RunPlan, 'task' | 'problemType' | 'pattern' | 'budget'> {
  runId: string;
  pid: number;
  /** `ended`: stopped, out of budget or cut short by a failure, with `reason`. */
  state: 'running' | 'delivered' | 'ended';
  reason?: string;
  attempt: number;
  nodes: (TeamNode & { state: 'waiting' | 'running' | 'done' | 'failed' })[];
  spentUsd: number;
  quality: number | null;
  signal?: Signal;
  base?: string;
  branch?: string;
  files: string[];
  /** The last agent's own words. */
  report?: string;
}

export interface RunEvent {
  at: string;
  runId: string;
  type: 'start' | 'risk' | 'node' | 'evaluation' | 'diagnosis' | 'valuation' | 'team' | 'note' | 'end';
  text: string;
}
