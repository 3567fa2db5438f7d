import type { Domain } from '../trajectory/types';

export const COMPONENTS = {
  patternAdherence: { label: 'Pattern adherence', points: 35 },
  domainAccuracy: { label: 'Domain accuracy', points: 25 },
  turnEfficiency: { label: 'Turn efficiency', points: 20 },
  memoryUtilization: { label: 'Memory utilization', points: 20 },
} as const;

export const FLAG_BELOW = 60;

export type Component = keyof typeof COMPONENTS;
export type Trend = 'up' | 'down' | 'flat';
export type FailureMode = 'domain-misclassification' | 'skipped-verification-read' | 'over-fetching';

export interface Diagnosis {
  component: Component;
  /** What the agent did, and the better way. */
  did: string;
  better: string;
}

export interface Score {
  value: number;
  /** Points earned. Null where there was no evidence; the others are then rescaled. */
  components: Record<Component, number | null>;
  modes: FailureMode[];
  usedChainsOf?: Domain;
  /** Present when the session is flagged. */
  diagnosis?: Diagnosis;
}
