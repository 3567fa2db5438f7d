import type { Call } from '../trajectory/call';

/** A point in a running session at which an agent can be told something. */
export type Moment =
  | { kind: 'start'; resumed: boolean }
  | { kind: 'prompt'; prompt: string }
  | { kind: 'before'; call: Call; canWarn: boolean }
  | { kind: 'after'; call: Call; output: string; failed: boolean };

/** There is no way to approve a call: advice can only add context, or stop a call once. */
export interface Advice {
  context?: string;
  deny?: string;
}
