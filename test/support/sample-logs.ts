import path from 'node:path';
import initSqlJs from 'sql.js';
import { claudeLog } from './claude-log';
import { jsonLines } from './scratch';

/* One session in every format: a prompt, a read, a test run that fails, an edit, and a test run that passes. */

export const PROMPT = 'Fix the cart total';
const AT = '2026-03-01T10:00:00.000Z';
const TIME = Date.parse(AT);
const PATCH = '*** Begin Patch\n*** Update File: cart.js\n@@\n-a\n+b\n*** End Patch';

/** The four calls, with an agent's own names for reading, running and editing. */
const calls = (read, run, edit) => [
  { id: 'c1', name: read, input: { path: 'cart.js' }, output: 'a' },
  { id: 'c2', name: run, input: { command: 'npm test' }, output: '1 failed', exit: 1 },
  { id: 'c3', name: edit, input: { path: 'cart.js' }, output: 'ok' },
  { id: 'c4', name: run, input: { command: 'npm test' }, output: '1 passed', exit: 0 },
];

async function database(schema, rows) {
  const sqlite = new (await initSqlJs()).Database();
  sqlite.run(schema);
  for (const [table, ...cells] of rows) {
    sqlite.run(
      `INSERT INTO ${table} VALUES (${cells.map(() => '?')})`,
      cells.map((cell) => (cell && typeof cell === 'object' ? JSON.stringify(cell) : cell)),
    );
  }
  return Buffer.from(sqlite.export());
}

function codexItems(cwd) {
  return calls('read', 'run', 'apply_patch').flatMap(({ id, name, input, output, exit = 0 }) => [
    name === 'apply_patch'
      ? { type: 'custom_tool_call', call_id: id, name, input: PATCH }
      : {
          type: 'function_call',
          call_id: id,
          name: 'shell',
          arguments: JSON.stringify({ command: ['bash', '-lc', input.command ?? 'cat cart.js'], workdir: cwd }),
        },
    { type: 'function_call_output', call_id: id, output: JSON.stringify({ output, metadata: { exit_code: exit } }) },
  ]);
}

function chatRequest() {
  const made = calls('read_file', 'run_in_terminal', 'replace_string_in_file');
  return {
    requestId: 'r1',
    timestamp: TIME,
    message: { text: PROMPT },
    response: made.map(({ id, name, exit }) => ({
      kind: 'toolInvocationSerialized',
      toolId: name,
      toolCallId: id,
      toolSpecificData: { terminalCommandState: { exitCode: exit } },
    })),
    result: {
      metadata: {
        toolCallRounds: [
          { toolCalls: made.map(({ id, name, input }) => ({ id: `${id}__vscode-1`, name, arguments: JSON.stringify(input) })) },
        ],
        toolCallResults: Object.fromEntries(made.map(({ id, output }) => [`${id}__vscode-1`, { content: [{ value: output }] }])),
      },
    },
  };
}

function geminiMessages() {
  const toolCalls = calls('read_file', 'run_shell_command', 'replace').map(({ id, name, input, output, exit }) => ({
    id,
    name,
    args: input,
    status: 'success',
    result: [{ functionResponse: { response: { output: `Output: ${output}${exit ? `\nExit Code: ${exit}` : ''}` } } }],
  }));
  return [
    { id: 'm1', type: 'user', timestamp: AT, content: [{ text: PROMPT }] },
    { id: 'm2', type: 'gemini' },
    { id: 'm2', type: 'gemini', toolCalls },
  ];
}

function clineMessages(isXml) {
  const turn = ({ id, name, input, output, exit }) => {
    const text = exit === undefined ? output : `Command executed.\nExit code: ${exit}\nOutput:\n${output}`;
    const xml = Object.entries(input).map(([key, value]) => `<${key}>${value}</${key}>`);
    return [
      {
        role: 'assistant',
        content: [isXml ? { type: 'text', text: `<${name}>${xml}</${name}>` } : { type: 'tool_use', id, name, input }],
      },
      {
        role: 'user',
        content: [
          isXml ? { type: 'text', text: `[${name}] Result:\n${text}` } : { type: 'tool_result', tool_use_id: id, content: text },
        ],
      },
    ];
  };
  return [
    { role: 'user', ts: TIME, content: [{ type: 'text', text: `<task>${PROMPT}</task>` }] },
    ...calls('read_file', 'execute_command', 'replace_in_file').flatMap(turn),
  ];
}

const openCodeMessages = () => [
  { info: { role: 'user', time: { created: TIME } }, parts: [{ type: 'text', text: PROMPT }] },
  {
    info: { role: 'assistant' },
    parts: calls('read', 'bash', 'edit').map(({ id, name, input, output, exit }) => ({
      type: 'tool',
      callID: id,
      tool: name,
      state: { status: 'completed', input, output, metadata: { exit } },
    })),
  },
];

const editor = (product) =>
  process.platform === 'linux'
    ? `.config/${product}/User`
    : `${process.platform === 'darwin' ? 'Library/Application Support' : 'AppData/Roaming'}/${product}/User`;
const windowOn = (product, cwd) => ({
  [`${editor(product)}/workspaceStorage/w1/workspace.json`]: JSON.stringify({
    folder: `file://${path.posix.join('/', cwd.replaceAll('\\', '/'))}`,
  }),
});

/** By format: its agent, and its files by their path under the home folder. The first file is the log. */
export const SAMPLE_LOGS = {
  'Claude Code': [
    'claude',
    (cwd) => ({
      [`.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, '-')}/s1.jsonl`]: claudeLog({
        id: 's1',
        cwd,
        turns: [
          { say: PROMPT },
          { read: 'cart.js' },
          { run: 'npm test | tail', output: '1 failed' },
          { edit: 'cart.js' },
          { run: 'npm test' },
        ],
      }),
    }),
  ],
  'Codex before the envelope': [
    'codex',
    (cwd) => ({
      '.codex/sessions/rollout-1.jsonl': jsonLines([
        { id: 's1', timestamp: AT, instructions: null },
        { record_type: 'state' },
        ...[`<environment_context><cwd>${cwd}</cwd></environment_context>`, PROMPT].map((text) => ({
          type: 'message',
          role: 'user',
          content: [{ text }],
        })),
        ...codexItems(cwd),
      ]),
    }),
  ],
  'Codex with the envelope': [
    'codex',
    (cwd) => ({
      '.codex/sessions/2026/03/01/rollout-1.jsonl': jsonLines([
        { timestamp: AT, type: 'session_meta', payload: { id: 's1', cwd } },
        { type: 'event_msg', payload: { type: 'user_message', message: PROMPT } },
        ...codexItems(cwd).map((payload) => ({ type: 'response_item', payload })),
      ]),
    }),
  ],
  'Copilot Chat as one document, in Insiders': [
    'copilot-chat',
    (cwd) => ({
      [`${editor('Code - Insiders')}/workspaceStorage/w1/chatSessions/s1.json`]: JSON.stringify({
        creationDate: TIME,
        sessionId: 's1',
        requests: [chatRequest()],
      }),
      ...windowOn('Code - Insiders', cwd),
    }),
  ],
  'Copilot Chat as a log of changes': [
    'copilot-chat',
    (cwd) => ({
      [`${editor('Code')}/workspaceStorage/w1/chatSessions/s1.jsonl`]: jsonLines([
        { kind: 0, v: { sessionId: 's1', requests: [] } },
        { kind: 2, k: ['requests'], v: [{ ...chatRequest(), result: undefined }] },
        { kind: 2, k: ['requests', 0, 'response'], i: 2, v: chatRequest().response.slice(2) },
        { kind: 1, k: ['requests', 0, 'result'], v: chatRequest().result },
      ]),
      ...windowOn('Code', cwd),
    }),
  ],
  'Copilot CLI': [
    'copilot',
    (cwd) => ({
      '.copilot/session-state/s1/events.jsonl': jsonLines([
        { type: 'session.start', timestamp: AT, data: { sessionId: 's1', context: { cwd } } },
        { type: 'user.message', data: { content: PROMPT } },
        ...calls('view', 'bash', 'edit').flatMap(({ id, name, input, output, exit }) => [
          { type: 'tool.execution_start', data: { toolCallId: id, toolName: name, arguments: input } },
          {
            type: 'tool.execution_complete',
            data: {
              toolCallId: id,
              success: true,
              result: { content: exit === undefined ? output : `${output}\n<exited with exit code ${exit}>` },
            },
          },
        ]),
      ]),
    }),
  ],
  'Gemini CLI': [
    'gemini',
    (cwd) => ({
      '.gemini/tmp/shop/chats/session-1.jsonl': jsonLines([{ sessionId: 's1', projectHash: 'x' }, ...geminiMessages()]),
      '.gemini/tmp/shop/.project_root': cwd,
    }),
  ],
  Cursor: [
    'cursor',
    async (cwd) => {
      const bubbles = [
        { type: 1, text: PROMPT },
        ...calls('read_file', 'run_terminal_cmd', 'search_replace').map(({ name, input, output, exit }) => ({
          type: 2,
          toolFormerData: {
            name,
            status: 'completed',
            rawArgs: JSON.stringify(input),
            result: JSON.stringify({ output, exitCode: exit }),
          },
        })),
      ];
      const schema = 'CREATE TABLE ItemTable (key, value); CREATE TABLE cursorDiskKV (key, value)';
      return {
        [`${editor('Cursor')}/globalStorage/state.vscdb`]: await database(schema, [
          ['ItemTable', 'cursorAuth/accessToken', 'login-of-the-user'],
          [
            'cursorDiskKV',
            'composerData:s1',
            { createdAt: TIME, fullConversationHeadersOnly: bubbles.map((_, bubbleId) => ({ bubbleId })) },
          ],
          ...bubbles.map((bubble, index) => ['cursorDiskKV', `bubbleId:s1:${index}`, bubble]),
        ]),
        [`${editor('Cursor')}/workspaceStorage/w1/state.vscdb`]: await database(schema, [
          ['ItemTable', 'composer.composerData', { allComposers: [{ composerId: 's1' }] }],
        ]),
        ...windowOn('Cursor', cwd),
      };
    },
  ],
  'Cline, in a remote window': [
    'cline',
    (cwd) => ({
      '.vscode-server/data/User/globalStorage/saoudrizwan.claude-dev/tasks/s1/api_conversation_history.json': JSON.stringify(
        clineMessages(true),
      ),
      '.vscode-server/data/User/globalStorage/saoudrizwan.claude-dev/state/taskHistory.json': JSON.stringify([
        { id: 's1', cwdOnTaskInitialization: cwd },
      ]),
    }),
  ],
  'Roo Code, in VSCodium': [
    'roo',
    (cwd) => ({
      [`${editor('VSCodium')}/globalStorage/rooveterinaryinc.roo-cline/tasks/s1/api_conversation_history.json`]: JSON.stringify(
        clineMessages(false),
      ),
      [`${editor('VSCodium')}/globalStorage/rooveterinaryinc.roo-cline/tasks/s1/history_item.json`]: JSON.stringify({
        workspace: cwd,
      }),
    }),
  ],
  OpenCode: [
    'opencode',
    async (cwd) => ({
      '.local/share/opencode/opencode.db': await database(
        'CREATE TABLE account (token); CREATE TABLE session (id, parent_id, directory, time_created); CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data)',
        [
          ['account', 'login-of-the-user'],
          ['session', 's1', null, cwd, TIME],
          ...openCodeMessages().flatMap(({ info, parts }, at) => [
            ['message', `m${at}`, 's1', at, info],
            ...parts.map((part, index) => ['part', `p${index}`, `m${at}`, part]),
          ]),
        ],
      ),
    }),
  ],
};

export const AIDER_LOG = `\n# aider chat started at 2026-03-01 10:00:00\n\n#### ${PROMPT}\n\n> The LLM did not conform to the edit format.\n> Applied edit to cart.js\n\n#### /run npm test\n`;
