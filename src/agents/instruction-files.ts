import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const INSTRUCTION_FILES = [
  'CLAUDE.md',
  'CLAUDE.local.md',
  '.claude/CLAUDE.md',
  'AGENTS.md',
  'GEMINI.md',
  '.github/copilot-instructions.md',
  '.cursorrules',
];

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const COPILOT_FILES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];

function textOf(checkout: string, name: string): string {
  return existsSync(join(checkout, name)) ? readFileSync(join(checkout, name), 'utf8') : '';
}

/** The instruction files that an agent loads in a checkout as it is now. The first is the one to write priors to. */
export function filesReadBy(agent: string, checkout: string): string[] {
  const exists = (name: string): boolean => existsSync(join(checkout, name));
  const withImports = (names: string[]): string[] =>
    names.some((name) => /(?:^|\s)@(?:\.\/)?AGENTS\.md/.test(textOf(checkout, name))) ? [...names, 'AGENTS.md'] : names;
  // Claude Code falls back on AGENTS.md only while it has no file of its own, so creating one would hide it.
  if (agent === 'claude') return !CLAUDE_FILES.some(exists) && exists('AGENTS.md') ? ['AGENTS.md'] : withImports(CLAUDE_FILES);
  if (agent === 'codex') return exists('AGENTS.override.md') ? ['AGENTS.override.md'] : ['AGENTS.md'];
  if (agent === 'gemini') return withImports(['GEMINI.md']);
  return agent.startsWith('copilot') ? COPILOT_FILES : ['AGENTS.md'];
}

/** The priors that an agent already gets from its instruction files, so that a hook need not send them again. */
export function priorsInFiles(agent: string, checkout: string): string {
  const sections = filesReadBy(agent, checkout).map(
    (name) => /^<!-- nightshift:begin[^]*/m.exec(textOf(checkout, name))?.[0] ?? '',
  );
  return sections.join('');
}
