import type { Glimpse, LogFile } from './log-file';
import type { Reading } from './reading';

/** The machine whose logs are read. Tests pass a scratch one. */
export interface Machine {
  home: string;
  platform: NodeJS.Platform;
  env: Record<string, string | undefined>;
  /** The `User` folder of the running editor, which `--user-data-dir` can put anywhere. */
  editorUserFolder?: string;
}

export interface Scope {
  machine: Machine;
  /** The project's checkouts: the main one, then its worktrees. */
  checkouts: string[];
  /** Whether a session that ran in `folder` belongs to the project. */
  owns(folder: string): boolean;
  /** Look for the logs of all projects. */
  everyProject?: boolean;
}

export interface Reader {
  agent: string;
  label: string;
  /** The files and folders that may hold the project's logs. They need not exist. */
  locate(scope: Scope): string[];
  /** Which files under those folders are logs, by their path with forward slashes. */
  pattern: RegExp;
  /** The log lies among the project's files, where a clone can bring someone else's. */
  livesInCheckout?: boolean;
  /** Whether a file from anywhere is in this agent's format. */
  recognises(log: Glimpse): boolean;
  /** Other files whose change means that the log has changed. */
  companions?(path: string): string[];
  read(log: LogFile, reading: Reading): void | Promise<void>;
}
