import { statSync } from 'node:fs';
import { priorsInFiles } from '../agents/instruction-files';
import type { Advice, Moment } from '../core/briefing/moment';
import { asPlainLine } from '../core/briefing/priors';
import { hashOf } from '../core/hash';
import type { Entry, TieredEntry } from '../core/knowledge/entry';
import { relevantTo } from '../core/knowledge/relevance';
import { fixesFor, risksOf } from '../core/lessons/predict';
import { urgesHarm } from '../core/lessons/safety';
import { judgeRun } from '../core/shell/verdict';
import type { Call } from '../core/trajectory/call';
import { HOUSEKEEPING_MARK, markAsOwn, withoutOwnText } from '../core/trajectory/echo';
import { liveFile, readTellings, type Telling } from '../storage/deliveries';
import { ENTRIES } from '../storage/entries';
import type { Project } from '../storage/project';
import { readSettings } from '../storage/settings';
import { storeState } from '../storage/trust';
import { lastSummaryOf } from './analysis';
import { visibleEntries, visibleLessons } from './knowledge/visible';
import { whereaboutsOf } from './predict';
import { priorsOf } from './priors';

const MOST_FOR_A_PROMPT = 3;
// A hook must stay quick, so a larger knowledge base is reached through the MCP search tool instead.
const LARGEST_SEARCHED_BYTES = 100_000;

export interface AgentSession {
  agent: string;
  sessionId: string;
  cwd: string;
}

/** What to tell an agent at one moment of its session. It takes no lock, loads no model, and says each thing once. */
export function advise(project: Project, session: AgentSession, moment: Moment): Advice {
  const advisor = new Advisor(project, session);
  if (advisor.isWithheld()) return {};
  if (moment.kind === 'start') return advisor.brief(moment.resumed);
  if (moment.kind === 'prompt') return advisor.aboutPrompt(moment.prompt);
  return moment.kind === 'before'
    ? advisor.beforeCall(moment.call, moment.canWarn)
    : advisor.afterCall(moment.call, moment.output, moment.failed);
}

class Advisor {
  // With no store of ours in the project, the session's notes go to the global tier.
  private readonly notes;
  private readonly settings;
  private readonly tellings: Telling[];

  constructor(
    private readonly project: Project,
    private readonly session: AgentSession,
  ) {
    this.notes = storeState(project) === 'approved' ? project.store : project.registry;
    this.settings = readSettings(project);
    this.tellings = readTellings(this.notes, session.sessionId);
  }

  /** A session keeps the arm that it was first given. One that reads the priors from a file cannot take part. */
  private get arm(): Telling['arm'] {
    const { experimentShare } = this.settings;
    if (this.tellings.length > 0) return this.tellings.find(({ arm }) => arm)?.arm;
    if (experimentShare === 0 || priorsInFiles(this.session.agent, this.project.checkout)) return undefined;
    return parseInt(hashOf(`${this.project.key} ${this.session.sessionId}`, 8), 16) / 2 ** 32 < experimentShare
      ? 'withheld'
      : 'briefed';
  }

  isWithheld(): boolean {
    if (this.arm === 'withheld' && this.tellings.length === 0) this.note('priors', []);
    return this.arm === 'withheld';
  }

  brief(resumed: boolean): Advice {
    const lessons = visibleLessons(this.project);
    const { text, lessonIds } = priorsOf(this.project, lastSummaryOf(this.project), { lessons });
    const inFiles = priorsInFiles(this.session.agent, this.project.checkout);
    // A resumed session still has its priors, and a file's are loaded anyway. Only what is missing is added.
    if (inFiles || (resumed && this.told('priors').size > 0)) {
      const missing = lessons.filter(({ id, text: own }) => lessonIds.includes(id) && !inFiles.includes(asPlainLine(own)));
      return this.tell('priors', 'Also learned in this project:', resumed ? this.untold(missing, 'priors') : missing);
    }
    if (text) this.note('priors', lessonIds);
    return text ? { context: markAsOwn(text) } : {};
  }

  aboutPrompt(prompt: string): Advice {
    if (prompt.startsWith(HOUSEKEEPING_MARK)) return {};
    const { store, global, checkout } = this.project;
    const isSmall = [store, global].every(
      (tier) => (statSync(tier.path(ENTRIES), { throwIfNoEntry: false })?.size ?? 0) < LARGEST_SEARCHED_BYTES,
    );
    const known = priorsInFiles(this.session.agent, checkout) + prompt;
    const entries = (isSmall ? visibleEntries : visibleLessons)(this.project).filter(
      ({ status, kind }) => status === 'active' && kind !== 'valuation' && kind !== 'review',
    );
    const own = withoutOwnText(prompt);
    const found = new Set([...fixesFor(own, entries, this.place), ...relevantTo(own, this.untold(entries), MOST_FOR_A_PROMPT)]);
    const fresh = this.untold([...found]).filter(
      ({ text, origin }) => !known.includes(asPlainLine(text)) && (origin === 'user' || !urgesHarm(text)),
    );
    return this.tell('prompt', 'From earlier sessions, about this request:', fresh.slice(0, MOST_FOR_A_PROMPT));
  }

  beforeCall(call: Call, canWarn: boolean): Advice {
    const risks = risksOf(call, visibleLessons(this.project), this.place);
    const certain = this.settings.guard
      ? this.untold(risks, 'guard').find(({ status, mined }) => status === 'active' && mined?.replacement)
      : undefined;
    if (!certain)
      return canWarn ? this.tell('warning', 'This has failed here before:', this.untold(risks, 'warning', 'fix', 'guard')) : {};
    this.note('guard', [certain.id]);
    return {
      deny: markAsOwn(
        `Stopped once, because this has never worked here. ${asPlainLine(certain.text)} If you still need it, run it again.`,
      ),
    };
  }

  afterCall(call: Call, output: string, flagged: boolean): Advice {
    const failed = call.tool === 'Bash' ? judgeRun(call.input, output, flagged, undefined) === 'failed' : flagged;
    if (!failed) return {};
    const lessons = visibleLessons(this.project);
    const known = new Set([...fixesFor(output, lessons, this.place, call), ...risksOf(call, lessons, this.place)]);
    return this.tell('fix', 'This failure is known here:', this.untold([...known], 'warning', 'fix', 'guard'));
  }

  private get place(): ReturnType<typeof whereaboutsOf> {
    return whereaboutsOf(this.project, this.session.cwd);
  }

  /** The lessons said so far through these channels, or through any. */
  private told(...channels: Telling['channel'][]): Set<string> {
    return new Set(
      this.tellings
        .filter(({ channel }) => channels.length === 0 || channels.includes(channel))
        .flatMap(({ lessonIds }) => lessonIds),
    );
  }

  private untold(entries: TieredEntry[], ...channels: Telling['channel'][]): TieredEntry[] {
    const told = this.told(...channels);
    return entries.filter(({ id }) => !told.has(id));
  }

  private tell(channel: Telling['channel'], heading: string, entries: Entry[]): Advice {
    if (entries.length === 0) return {};
    this.note(
      channel,
      entries.map(({ id }) => id),
    );
    const lines = entries.map(
      ({ text, status }) => `- ${asPlainLine(text)}${status === 'candidate' ? ' (Seen in few sessions so far.)' : ''}`,
    );
    return { context: markAsOwn([heading, ...lines].join('\n')) };
  }

  private note(channel: Telling['channel'], lessonIds: string[]): void {
    try {
      this.notes.append(liveFile(this.session.sessionId), {
        at: new Date().toISOString(),
        channel,
        lessonIds,
        arm: this.arm,
      } satisfies Telling);
    } catch (error) {
      // Advice is still worth giving on a full or read-only disk, but a guard that cannot remember would never let the retry through.
      if (channel === 'guard') throw error;
    }
  }
}
