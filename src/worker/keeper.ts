import { basename } from 'node:path';
import { explain } from '../core/errors';
import { lastSummaryOf, statusLineOf } from '../engine/analysis';
import { formatWarningOf, latestLogsOf } from '../engine/doctor';
import { teamLessons } from '../engine/federation/team';
import { renewLauncher } from '../engine/install-cli';
import { tidy } from '../engine/knowledge/librarian';
import { Searcher } from '../engine/knowledge/search';
import { knowledgeStamp } from '../engine/knowledge/visible';
import { learn, type LearnResult } from '../engine/learn';
import { LIVE_MS, liveSessionOf } from '../engine/live';
import { storeState, type Project } from '../engine/project';
import { knowledgeViewOf } from '../engine/views';
import { watchLogs, watchStores, type Watcher } from '../engine/watch';
import type { KnowledgeView, Status, ViewQuery } from '../protocol/views';

const SETTLE_MS = 120;
const VIEWS_KEPT = 20;
const HOUR_MS = 3600_000;

export interface KeeperEvents {
  changed(): void;
  progress(done: number, total: number): void;
  log(message: string): void;
}

/** Keeps one project up to date while it is open. It acts on file events and once an hour, and is otherwise idle. */
export class Keeper {
  readonly searcher: Searcher;
  /** Agent CLIs running in the editor's terminals, by command. */
  readonly terminalAgents = new Map<number, string>();
  /** When an agent last exited, in a terminal or a team run: its session is over, however fresh its log. */
  agentExitedAt = 0;
  private readonly logs: Watcher;
  private readonly stores: Watcher;
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private lastViews = new Map<string, KnowledgeView>();
  private queue: Promise<unknown> = Promise.resolve();
  private cancellation = new AbortController();
  private busy? = 'Reading sessions';
  private error?: string;
  private restUntil = 0;
  private lastDownload = 0;
  private isEmbedding = false;
  private isClosed = false;

  constructor(
    readonly project: Project,
    private readonly events: KeeperEvents,
  ) {
    this.searcher = new Searcher(project, true);
    this.logs = watchLogs(
      project,
      () => this.learnSoon(),
      () => latestLogsOf(project),
    );
    this.stores = watchStores(project, () => this.announce());
  }

  /** Starts following the project, once the editor's settings are in place. */
  start(): void {
    this.after('launcher', 0, () => renewLauncher(this.project));
    this.after('learn', 0, () => this.learn());
  }

  async status(): Promise<Status> {
    const { project, busy, error } = this;
    const summary = lastSummaryOf(project);
    const found = summary.sessions > 0 && busy !== 'Reading sessions' ? await liveSessionOf(project) : undefined;
    const live = found && Date.parse(found.endedAt) > this.agentExitedAt ? found : undefined;
    if (live) this.after('live', LIVE_MS + 1000, () => this.events.changed());
    const pendingTeamLessons = teamLessons(project).lessons.filter(({ state }) => state === 'pending').length;
    const [terminalAgent] = this.terminalAgents.values();
    return {
      name: basename(project.root),
      store: storeState(project),
      busy,
      error,
      summary,
      line: statusLineOf(summary),
      live,
      terminalAgent,
      pendingTeamLessons,
      formatWarning: formatWarningOf(project),
    };
  }

  /** Passes run one at a time. */
  learn(force = false): Promise<LearnResult | undefined> {
    const pass = this.queue.then(() => this.learnNow(force));
    this.queue = pass.catch(() => undefined);
    return pass;
  }

  cancel(): void {
    this.cancellation.abort();
  }

  /** Tells the editor that something changed, and brings the embeddings along. */
  announce(): void {
    this.after('announce', 30, () => {
      this.stores.renew();
      this.events.changed();
      this.after('embed', 1000, () => this.embed());
    });
  }

  /** Open views ask again after every change. While the knowledge is the same, that is no reason to load the model. */
  async knowledge(query: ViewQuery): Promise<KnowledgeView> {
    const key = JSON.stringify([query, knowledgeStamp(this.project), this.searcher.note]);
    const view = this.lastViews.get(key) ?? (await knowledgeViewOf(this.project, this.searcher, query));
    this.lastViews.delete(key);
    this.lastViews = new Map([...this.lastViews, [key, view] as const].slice(-VIEWS_KEPT));
    return view;
  }

  /** A search box has the focus, so the model and the index are loaded before the first keystroke. */
  expectSearch(): void {
    this.after('warm', 300, () => this.searcher.entries.length > 0 && this.searcher.warmUp());
  }

  close(): void {
    this.isClosed = true;
    this.cancel();
    for (const timer of this.timers.values()) clearTimeout(timer);
    this.logs.close();
    this.stores.close();
    void this.searcher.close();
  }

  private learnSoon(): void {
    this.after('learn', Math.max(SETTLE_MS, this.restUntil - Date.now()), () => this.learn());
  }

  private async learnNow(force: boolean): Promise<LearnResult | undefined> {
    const [started, wasQuiet] = [Date.now(), !this.busy && !this.error];
    let result: LearnResult | undefined;
    this.cancellation = new AbortController();
    try {
      const onProgress = (done: number, total: number): void =>
        void (force && done % Math.ceil(total / 100) === 0 && this.events.progress(done, total));
      if (storeState(this.project) !== 'foreign')
        result = await learn(this.project, { force, signal: this.cancellation.signal, onProgress });
      if (result?.added)
        this.events.log(
          `${this.project.root}: ${result.sessions} sessions, ${result.added} new, ${result.skipped.length} skipped.`,
        );
      this.error = undefined;
      return result;
    } catch (error) {
      this.error = explain(error);
      throw error;
    } finally {
      if (this.busy === 'Reading sessions') this.busy = undefined;
      // A log that changes all the time and is slow to read, such as an editor's database, gets a quarter of a core at most.
      this.restUntil = wasQuiet && !force ? Date.now() + 3 * (Date.now() - started) : 0;
      if (!this.isClosed && this.logs.renew()) this.learnSoon();
      if (!wasQuiet || this.error || result?.changed) this.announce();
      this.after('hourly', HOUR_MS, () => this.learn());
    }
  }

  private async embed(): Promise<void> {
    const { searcher } = this;
    if (this.isEmbedding) return this.after('embed', 1000, () => this.embed());
    if (searcher.model || searcher.entries.length === 0) return;
    const download = Date.now() - this.lastDownload > HOUR_MS;
    if (download) this.lastDownload = Date.now();
    const show = (label: string, share: number): void => {
      this.busy = `${label} ${Math.floor(share * 100)}%`;
      this.after('progress', 500, () => this.events.changed());
    };
    const noteBefore = searcher.note;
    this.isEmbedding = true;
    await searcher.prepare({
      download,
      onDownload: (share) => show('Downloading the search model', share),
      onProgress: (done, total) => done > 0 && show('Embedding', done / total),
    });
    [this.isEmbedding, this.busy] = [false, undefined];
    if (searcher.note && searcher.note !== noteBefore && download) this.events.log(searcher.note);
    if (searcher.model) await tidy(this.project, { scope: 'lessons', searcher });
    this.events.changed();
  }

  /** Runs `work` once after a delay; asking again before then changes nothing. */
  private after(name: string, ms: number, work: () => unknown): void {
    if (this.isClosed || this.timers.has(name)) return;
    const run = async (): Promise<void> => {
      this.timers.delete(name);
      await work();
    };
    this.timers.set(
      name,
      setTimeout(() => void run().catch((error: unknown) => this.events.log(`${name}: ${explain(error)}`)), ms),
    );
  }
}
