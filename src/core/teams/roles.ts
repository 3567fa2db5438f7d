import type { Domain } from '../trajectory/types';
import type { ProblemType } from './team';

export interface Role {
  brief: string;
  /** Only these agent types may change files. */
  writes: boolean;
  /** Who takes over when this type has a poor record. */
  standIn: string;
}

/** The agent of a session that used no subagents. */
export const SOLO = 'solo';

const IMPLEMENTER: Role = {
  brief: 'Make the change, with the smallest diff that does it properly.',
  writes: true,
  standIn: 'debugger',
};
const ROLES: [name: RegExp, role: Role][] = [
  [
    /research|explor|investig/i,
    {
      brief: 'Find the code and facts that matter, and report them with paths. Change nothing.',
      writes: false,
      standIn: 'planner',
    },
  ],
  [
    /plan|architect/i,
    {
      brief: 'Split the task into small steps that can each be checked, and list them. Change nothing.',
      writes: false,
      standIn: 'researcher',
    },
  ],
  [
    /review|audit/i,
    {
      brief: 'Review the changes so far against the task, and list real faults. Change nothing.',
      writes: false,
      standIn: 'verifier',
    },
  ],
  [
    /verif|valid/i,
    {
      brief: 'Run the checks and test the result against the task. Fix what you find broken; never weaken a test.',
      writes: true,
      standIn: 'tester',
    },
  ],
  [/test/i, { brief: 'Write or update the tests that pin down the wanted behaviour.', writes: true, standIn: 'verifier' }],
  [/debug/i, { brief: 'Reproduce the failure, find its root cause, and fix that.', writes: true, standIn: 'implementer' }],
  [
    /writer|docs/i,
    { brief: 'Write the text that the task asks for, checked against the code.', writes: true, standIn: 'implementer' },
  ],
];

export function roleOf(agent: string): Role {
  return ROLES.find(([name]) => name.test(agent))?.[1] ?? IMPLEMENTER;
}

/** Where each problem type starts. The cheapest team comes first, because untried patterns are proposed in this order. */
export const SEED_PATTERNS: Record<ProblemType, string[]> = {
  code_fix: ['implementer', 'researcher+implementer+verifier', 'debugger+verifier'],
  feature: ['implementer', 'researcher+implementer+verifier', 'planner+implementer+tester'],
  refactor: ['implementer', 'researcher+implementer+verifier'],
  test: ['tester', 'researcher+tester+verifier'],
  docs: ['writer', 'researcher+writer'],
  data: ['implementer', 'researcher+implementer+verifier'],
  infra: ['implementer', 'researcher+implementer+verifier'],
  research: ['researcher', 'researcher+reviewer'],
};

const BY_DOMAIN: Partial<Record<Domain, ProblemType>> = {
  'content-creation': 'docs',
  'data-ops': 'data',
  infrastructure: 'infra',
  research: 'research',
};

export function problemTypeOf(request: string, domain: Domain): ProblemType {
  const title = request.slice(0, 200);
  if (BY_DOMAIN[domain]) return BY_DOMAIN[domain];
  if (/\b(?:fix|bug|broken|fail(?:s|ing|ure)?|crash|error|regression|wrong)\b/i.test(title)) return 'code_fix';
  if (/\b(?:refactor|rename|clean ?up|simplify|extract|restructure|consolidate|move)\b/i.test(title)) return 'refactor';
  return /\b(?:tests?|coverage)\b/i.test(title) ? 'test' : 'feature';
}
