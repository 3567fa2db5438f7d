import { tmpdir } from 'node:os';
import { chooseCli, runHeadless } from '../../agents/headless';
import { UserError } from '../../core/errors';
import type { Project } from '../../storage/project';
import type { AskModel } from './librarian';

/** One question to Haiku through the user's own Claude Code: no tools, no session log, and a cap on its cost. */
export function askThroughCli({ env }: Project, budgetUsd: number): AskModel {
  const cli = chooseCli(env, 'claude');
  return async (input) => {
    const { status, report } = await runHeadless(cli, {
      cwd: tmpdir(),
      env,
      input,
      budgetUsd,
      access: 'none',
      signal: AbortSignal.timeout(120_000),
    });
    if (status !== 'done') throw new UserError(`The model gave no answer, and nothing was changed: ${report}`);
    return report;
  };
}
