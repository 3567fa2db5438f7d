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
