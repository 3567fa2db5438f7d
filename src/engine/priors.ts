import { composePriors, type Priors } from '../core/briefing/priors';
import type { TieredEntry } from '../core/knowledge/entry';
import type { Summary } from '../core/score/summary';
import { readPatterns } from '../storage/analysis-index';
import { activeGlobalPatterns, patternKey } from '../storage/global-patterns';
import type { Project } from '../storage/project';
import { readSettings } from '../storage/settings';
import { visibleLessons } from './knowledge/visible';

// A project's own evidence overrides a global pattern well before it could support one.
const OWN_EVIDENCE_AGAINST = 1;

/** `forTeam` leaves out what is true only of this machine or this user. */
export function priorsOf(
  project: Project,
  summary: Summary,
  { forTeam = false, lessons = visibleLessons(project) }: { forTeam?: boolean; lessons?: TieredEntry[] } = {},
): Priors {
  const global = forTeam ? [] : activeGlobalPatterns(project);
  const own = new Map(
    (global.length > 0 && summary.sessions > 0 ? readPatterns(project.store) : []).map((pattern) => [
      patternKey(pattern),
      pattern.z,
    ]),
  );
  return composePriors({
    summary,
    lessons: lessons.filter(({ tier, mined }) => !forTeam || (tier === 'local' && !mined?.personal)),
    globalPatterns: global.filter(
      (pattern) => (own.get(patternKey(pattern)) ?? 0) * Math.sign(pattern.z) > -OWN_EVIDENCE_AGAINST,
    ),
    includeTentative: readSettings(project).tentativePatterns,
  });
}
