import { join } from 'node:path';
import type { Reader } from '../reader';
import { CodexRollout, type CodexRecord } from './rollout';

export const codexReader: Reader = {
  agent: 'codex',
  label: 'Codex',
  pattern: /\/rollout-[^/]*\.jsonl(?:\.zst)?$/,

  locate({ machine: { env, home } }) {
    const codexHome = env.CODEX_HOME || join(home, '.codex');
    return [join(codexHome, 'sessions'), join(codexHome, 'archived_sessions')];
  },

  recognises: ({ head }) =>
    /"type": ?"(?:session_meta|response_item)"|"record_type": ?"state"|^\{"id": ?"[^"]+", ?"timestamp": ?"[^"]+", ?"instructions"/.test(
      head,
    ),

  read(log, reading) {
    const rollout = new CodexRollout(log, reading);
    reading.eachRecord<CodexRecord>((record) => rollout.add(record));
    rollout.finish();
  },
};
