/** A failure whose message tells the user the cause and what to do next. */
export class UserError extends Error {}

/** A wrong argument, which the CLI reports with exit code 2. */
export class UsageError extends UserError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as { code?: string } | undefined)?.code ?? '');
}

const SYSTEM_ADVICE: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space and try again; nothing that was stored is lost.',
  EDQUOT: 'The disk quota is used up. Free some space and try again; nothing that was stored is lost.',
  EROFS: 'That folder is read-only.',
  EACCES: 'Check the permissions of that path.',
  EPERM: 'Check the permissions of that path.',
};

/** An error in words for the user: the cause, and where one is known, the next step. */
export function explain(error: unknown): string {
  const advice = SYSTEM_ADVICE[(error as { code?: string } | undefined)?.code ?? ''];
  return advice ? `${messageOf(error)}. ${advice}` : messageOf(error);
}
