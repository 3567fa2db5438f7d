import { isInProject } from '../text/paths';
import type { Step, Usage } from './types';

export function passed(step: Step): boolean {
  return !step.isError && !step.unsettled;
}

export function isShell(step: Step): boolean {
  return step.tool === 'Bash' || step.viaShell === true;
}

export function isSearch(step: Step): boolean {
  return step.tool === 'Grep' || step.tool === 'Glob';
}

/** An edit that went through, in the project: agents also write plans and scratch files elsewhere. */
export function changedProject(step: Step): boolean {
  const landed = !step.isError && (step.unsettled ?? 'unseen') === 'unseen';
  return (step.tool === 'Edit' || step.tool === 'Write') && landed && (step.files?.some(isInProject) ?? true);
}

export function editedFiles(steps: Step[]): string[] {
  return [...new Set(steps.filter(changedProject).flatMap((step) => step.files?.filter(isInProject) ?? []))];
}

export function addUsage(a: Usage | undefined, b: Usage | undefined, sign = 1): Usage | undefined {
  if (!a || !b) return a ?? b;
  return { input: a.input + sign * b.input, output: a.output + sign * b.output, cached: a.cached + sign * b.cached };
}
