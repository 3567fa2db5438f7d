export const TOOLS = ['Read', 'Edit', 'Write', 'Bash', 'Grep', 'Glob', 'Web', 'Task', 'Todo', 'MCP', 'Other'] as const;
export const DOMAINS = ['code-development', 'content-creation', 'data-ops', 'infrastructure', 'research'] as const;
export const OUTCOMES = ['success', 'partial', 'failed', 'unknown'] as const;

export type Tool = (typeof TOOLS)[number];
export type Domain = (typeof DOMAINS)[number];
export type Outcome = (typeof OUTCOMES)[number];

/** The specific reason for a failure, taken from the whole output before it is cut to an excerpt. */
export interface Cause {
  kind:
    | 'unknown-word'
    | 'missing-program'
    | 'missing-script'
    | 'missing-module'
    | 'missing-path'
    | 'ignored-path'
    | 'format'
    | 'lint'
    | 'compile'
    | 'test'
    | 'edit-miss'
    | 'error';
  /** The word, path, rule, test or error line at fault. */
  subject: string;
  /** What the tool said about it. */
  detail?: string;
  file?: string;
}

export interface Step {
  id?: string;
  tool: Tool;
  /** The agent's own name for a tool that the alphabet does not pin down, or a subagent's type. */
  name?: string;
  /** The command, path, pattern or request. */
  input: string;
  /** Relative to the project root when they lie inside it. */
  files?: string[];
  /** The shell's folder, when it is not the root. */
  cwd?: string;
  /** Set on Read and Grep steps that were shell commands. */
  viaShell?: true;
  output?: string;
  exitCode?: number;
  isError?: true;
  /** The agent's log called it a success; only the output shows the failure. */
  hidden?: true;
  /** It neither passed nor failed. `unseen` covers a missing result and a pipe that cut off the verdict. */
  unsettled?: 'rejected' | 'cancelled' | 'unseen';
  causes?: Cause[];
  /** A search whose results nothing later touched. */
  unused?: true;
}

export interface Usage {
  /** Excludes cached input. */
  input: number;
  output: number;
  cached: number;
}

/** Something the user did between steps. A `plan` was written by a model and approved by the user. */
export interface Message {
  id?: string;
  kind: 'prompt' | 'plan' | 'feedback' | 'interrupt' | 'undo';
  text: string;
  /** How many main-thread calls came before it. */
  step: number;
  at?: string;
  /** Tokens spent from this message to the next. */
  usage?: Usage;
}

export interface Subagent {
  id: string;
  steps: Step[];
  usage?: Usage;
}

export interface Source {
  path: string;
  /** The id of the first record. Forks of one session share it. */
  origin?: string;
  forkOf?: string;
  /** When the file was created: the original is older than its forks. */
  createdAt: number;
  /** The format holds no tool results, so a fuller copy of the session wins. */
  thin?: true;
}

/** A command seen in one of the editor's terminals. */
export interface TerminalRun {
  command: string;
  exitCode: number;
  at: string;
}

export interface Judgement {
  outcome: Outcome;
  reason: string;
  /** The first step that an inferred outcome rests on. Absent when the outcome was given. */
  inferredFrom?: number;
}

export interface Correction {
  outcome?: Outcome;
  domain?: Domain;
}

/** What a reader gets from a log. */
export interface Session {
  sessionId: string;
  agent: string;
  model?: string;
  task?: string;
  timestamp: string;
  endedAt: string;
  /** The checkout that paths are relative to. */
  root?: string;
  steps: Step[];
  messages: Message[];
  subagents: Subagent[];
  usage?: Usage;
  costUsd?: number;
  /** Instruction files known to be loaded. Absent when the log does not say. */
  instructions?: string[];
  /** Set on a subagent's own log. */
  parentId?: string;
  /** Absent on imports. */
  source?: Source;
  /** Checks that the user ran just after the session. */
  userChecks?: TerminalRun[];
  /** Commands of the terminals that the agent drove. They add exit codes to steps, never steps. */
  terminalRuns?: TerminalRun[];
  /** Lessons that reached this session, and whether the experiment withheld them. */
  delivered?: string[];
  arm?: 'briefed' | 'withheld';
}

export interface Trajectory extends Session, Judgement {
  domain: Domain;
  toolChain: Tool[];
  turnsToCompletion: number;
  correction?: Correction;
}

/** Something that could not be used, and why. */
export interface Problem {
  path: string;
  reason: string;
}
