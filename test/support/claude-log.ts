import path from 'node:path';

/**
 * The records of a Claude Code transcript. A turn is {say}, {read}, {edit}, {grep}, {run} or {tool, input};
 * a call may add `output`, and `exit` or `error`.
 */
export function claudeRecords({ id, cwd, at = '2026-03-01T10:00:00Z', turns, idPrefix = id, model = 'claude-test' }) {
  const records = [];
  const add = (type, message, extra) => {
    const timestamp = new Date(Date.parse(at) + records.length * 1000).toISOString();
    const uuid = `${idPrefix}-${records.length}`;
    records.push({ parentUuid: null, isSidechain: false, cwd, sessionId: id, type, message, uuid, timestamp, ...extra });
  };
  for (const turn of turns) {
    if (turn.say) {
      add('user', { role: 'user', content: turn.say });
      continue;
    }
    const [name, input] = callOf(turn, cwd);
    const callId = `toolu_${idPrefix}_${records.length}`;
    const usage = { input_tokens: 100, output_tokens: 20 };
    add('assistant', {
      id: `msg_${callId}`,
      model,
      role: 'assistant',
      usage,
      content: [{ type: 'tool_use', id: callId, name, input }],
    });
    const content = (turn.exit ? `Exit code ${turn.exit}\n` : '') + (turn.error ?? turn.output ?? 'ok');
    const result = { tool_use_id: callId, type: 'tool_result', content, is_error: Boolean(turn.exit || turn.error) };
    add('user', { role: 'user', content: [result] }, { toolUseResult: content });
  }
  return records;
}

export function claudeLog(session) {
  return claudeRecords(session)
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('');
}

function callOf({ read, edit, from = 'a', grep, run, tool, input }, cwd) {
  const { join } = cwd.includes('\\') ? path.win32 : path.posix;
  if (read) return ['Read', { file_path: join(cwd, read) }];
  if (edit) return ['Edit', { file_path: join(cwd, edit), old_string: from, new_string: 'b' }];
  if (grep) return ['Grep', { pattern: grep }];
  return run ? ['Bash', { command: run }] : [tool, input];
}
