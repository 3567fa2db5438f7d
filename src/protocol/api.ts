import type { Decision } from '../core/knowledge/entry';
import type { Settings } from '../core/settings';
import type { RunPlan, RunStatus } from '../core/teams/run-status';
import type { Correction } from '../core/trajectory/types';
import type { Preview, Wish } from './reports';
import type * as Views from './views';

/** What a webview may ask of a project. */
export interface ViewApi {
  status(): Views.Status;
  overview(): Views.Overview;
  patterns(): Views.PatternsView;
  sessions(query: Views.SessionQuery): Views.SessionsView;
  session(sessionId: string): Views.SessionView;
  knowledge(query: Views.ViewQuery): Views.KnowledgeView;
  /** The user is about to type a query. */
  expectSearch(): void;
  agents(): Views.AgentsView;
  teams(): Views.TeamsView;
  federation(): Views.FederationView;
  correct(sessionId: string, correction: Correction): void;
  decide(id: string, decision: Decision): void;
  edit(id: string, text: string): void;
  promote(id: string): void;
  demote(id: string): void;
  decideOnTeamLesson(ref: string, approved: boolean): void;
  previewConnection(wish: Wish): Preview;
  applyConnection(wish: Wish, previewId: string): void;
}

export const VIEW_METHODS = [
  'status',
  'overview',
  'patterns',
  'sessions',
  'session',
  'knowledge',
  'expectSearch',
  'agents',
  'teams',
  'federation',
  'correct',
  'decide',
  'edit',
  'promote',
  'demote',
  'decideOnTeamLesson',
  'previewConnection',
  'applyConnection',
] as const satisfies (keyof ViewApi)[];

export interface TerminalCommand {
  /** Pairs a command's end with its start. */
  id: number;
  line: string;
  isAgentsTerminal: boolean;
  exitCode?: number;
}

/** What the editor's own commands may ask besides. */
export interface ProjectApi extends ViewApi {
  configure(settings: Partial<Settings>): void;
  extract(): { sessions: number; skipped: number };
  cancel(): void;
  warnings(): Views.Warning[];
  priors(): string;
  add(text: string): void;
  consolidate(withModel: boolean): string;
  sharedWording(id: string): { text: string; personal: boolean };
  share(id: string): string;
  forget(sessionId: string): void;
  approveStore(): void;
  doctor(isRemote: boolean): string;
  exportDatabase(path: string): void;
  cliPlace(): Views.CliPlace;
  installCli(): void;
  planRun(task: string, setup: string | undefined): { plan: RunPlan; description: string };
  run(plan: RunPlan): RunStatus;
  inject(text: string): void;
  stopRun(): void;
  runDiff(): string;
  terminalStarted(command: TerminalCommand): void;
  terminalEnded(command: TerminalCommand): void;
}

export type Async<Api> = {
  [Method in keyof Api]: Api[Method] extends (...args: infer Args) => infer Result ? (...args: Args) => Promise<Result> : never;
};
export type Implementation<Api> = {
  [Method in keyof Api]: Api[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Result | Promise<Result>
    : never;
};

/** An error crosses a process or frame as its message. */
export type Answer = { value: unknown } | { error: string };

export interface WorkerCalls {
  call(folder: string, method: keyof ProjectApi, args: unknown[]): Promise<Answer>;
  close(folder: string): void;
}

export interface WorkerEvents {
  changed(folder: string): void;
  progress(folder: string, done: number, total: number): void;
  log(message: string): void;
  askModel(prompt: string): Promise<string>;
}

export const PAGES = ['overview', 'knowledge', 'patterns', 'sessions', 'agents', 'teams', 'federation'] as const;

export interface Route {
  page: (typeof PAGES)[number];
  sessionId?: string;
  step?: number;
}

/** The editor commands that a webview may run. */
export const VIEW_COMMANDS = [
  'showInsights',
  'extractPatterns',
  'addToKnowledgeBase',
  'shareWithTeam',
  'forgetSession',
  'approveStore',
  'doctor',
  'runTask',
  'injectNote',
  'stopRun',
  'reviewRun',
  'showLog',
  'switchProject',
] as const;

export interface HostCalls {
  call(method: keyof ViewApi, args: unknown[]): Promise<Answer>;
  command(name: (typeof VIEW_COMMANDS)[number], argument?: string | Route): void;
  /** The page calls this when it has loaded, and gets the route that it was opened for. */
  ready(): Route | undefined;
}

export interface ViewEvents {
  refresh(): void;
  navigate(route: Route): void;
}

/** A typed client from one untyped channel. */
export function clientOf<Api>(send: (method: keyof Api, args: unknown[]) => Promise<Answer>): Async<Api> {
  const methodCalled =
    (method: string | symbol) =>
    async (...args: unknown[]): Promise<unknown> => {
      const answer = await send(method as keyof Api, args);
      if ('error' in answer) throw new Error(answer.error);
      return answer.value;
    };
  // Without the exception for `then`, awaiting anything that holds a client would call it.
  return new Proxy({}, { get: (_, method) => (method === 'then' ? undefined : methodCalled(method)) }) as Async<Api>;
}
