import { basename, join } from 'node:path';
import { childrenOf } from '../content';
import type { Reader } from '../reader';
import { lineDecoder } from './lines';
import { slugOf } from './slug';
import { ClaudeTranscript } from './transcript';

export const claudeReader: Reader = {
  agent: 'claude',
  label: 'Claude Code',
  pattern: /(?<!\/tool-results\/[^/]*|\/journal)\.jsonl$/,

  locate({ machine: { env, home }, checkouts, everyProject }) {
    const projects = join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects');
    if (everyProject) return [projects];
    const slugs = checkouts.map(slugOf);
    const candidates = childrenOf(projects).filter((path) =>
      slugs.some((slug) => basename(path).toLowerCase().startsWith(slug.toLowerCase())),
    );
    const named = env.CLAUDE_CONFIG_DIR && env.CLAUDE_CODE_PROJECT_DIR_NAME ? [env.CLAUDE_CODE_PROJECT_DIR_NAME] : [];
    const expected = [...slugs, ...named].map((slug) => join(projects, slug));
    return [...candidates, ...expected.filter((path) => !candidates.some((found) => found.toLowerCase() === path.toLowerCase()))];
  },

  recognises: ({ head, path }) =>
    path.endsWith('.jsonl') &&
    /"parentUuid":|"type": ?"(?:file-history-snapshot|queue-operation|summary)"|"isSidechain":|"type": ?"(?:user|assistant)",[^\n]*"message": ?\{/.test(
      head,
    ),

  read(log, reading) {
    const transcript = new ClaudeTranscript(log, reading);
    reading.eachRecord((record) => transcript.add(record), lineDecoder(log, transcript));
  },
};
