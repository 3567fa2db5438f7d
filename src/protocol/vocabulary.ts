// The constants and wording that every interface shares.
export { ARROWS } from '../core/briefing/status-line';
export { KINDS, TIERS, type Kind, type Tier } from '../core/knowledge/entry';
export { formatChain } from '../core/patterns/chains';
export { STABLE_SESSIONS, type Pattern } from '../core/patterns/pattern';
export { COMPONENTS, FLAG_BELOW, type Component, type Score } from '../core/score/types';
export { DEFAULT_SETTINGS, type Settings } from '../core/settings';
export type { Estimate } from '../core/statistics';
export type { RunStatus } from '../core/teams/run-status';
export { inDependencyOrder } from '../core/teams/team';
export { counted, formatEstimate, percent } from '../core/text/format';
export { DOMAINS, OUTCOMES, TOOLS, type Domain, type Message, type Outcome, type Step } from '../core/trajectory/types';
