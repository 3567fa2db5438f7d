/*
 * Counts of prompts, tool calls and reported failures, taken from raw logs without the readers' code.
 * A failure here is any call that the log itself marks: an error, a refusal, a cancellation or an exit code.
 */
import fs from 'node:fs';
import path from 'node:path';
import { decompress } from 'fzstd';
import initSqlJs from 'sql.js';

const parsed = (text) => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};
const textOf = (file) =>
  file.endsWith('.zst') ? Buffer.from(decompress(fs.readFileSync(file))).toString() : fs.readFileSync(file, 'utf8');
const linesOf = (file) => textOf(file).split('\n').map(parsed).filter(Boolean);
const distinct = (values) => new Set(values).size;
const said = (content) => (typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join(''));
const blocks = (messages) => messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));

async function rowsOf(file, query) {
  const database = new (await initSqlJs()).Database(fs.readFileSync(file));
  const hasTable = database.exec(`SELECT 1 FROM sqlite_master WHERE name = '${/FROM (\w+)/.exec(query)[1]}'`).length > 0;
  return ((hasTable && database.exec(query)[0]?.values) || [])
    .map(([cell]) => parsed(Buffer.from(cell ?? '').toString()))
    .filter(Boolean);
}

function claude(file) {
  const records = linesOf(file).filter(({ isSidechain }) => !isSidechain || path.basename(file).startsWith('agent-'));
  const all = blocks(records.flatMap(({ message }) => message ?? []));
  const typed = records
    .filter(({ type, isMeta, isCompactSummary }) => type === 'user' && !isMeta && !isCompactSummary)
    .map(({ message }) =>
      said(message.content)
        .replace(/<(ide_\w+|system-reminder)>[^]*?<\/\1>/g, '')
        .trim(),
    );
  const queued = records.filter(({ attachment }) => attachment?.commandMode === 'prompt');
  return [
    typed.filter((text) => text && !/^<(?!command-message)[a-z-]+>|^\[Request interrupted|^Caveat:/.test(text)).length +
      queued.length,
    distinct(all.filter(({ type }) => type === 'tool_use').map(({ id }) => id)),
    distinct(all.filter(({ is_error }) => is_error).map(({ tool_use_id }) => tool_use_id)),
  ];
}

function codex(file) {
  const lines = linesOf(file);
  const items = lines.map((line) => line.payload ?? line);
  const isBare = !lines[0].payload;
  const outputs = items.filter(({ type }) => /_call_output$/.test(type)).map(({ output }) => said(output));
  return [
    items.filter(
      (item) =>
        item.type === 'user_message' ||
        item.item?.type === 'UserMessage' ||
        (isBare && item.role === 'user' && !said(item.content).startsWith('<')),
    ).length,
    items.filter(({ type }) => /_call$/.test(type)).length,
    outputs.filter((text) =>
      /"exit_code": ?-?[1-9]|^(?:Exit code:|Process exited with code) -?[1-9]|^(?:Script|apply_patch verification|\w+) failed|^failed |(?:aborted|rejected) by user/m.test(
        text.startsWith('{') ? text.slice(-200) : text.slice(0, 200),
      ),
    ).length,
  ];
}

function gemini(file) {
  const records = file.endsWith('l') ? linesOf(file) : [parsed(textOf(file))];
  const messages = [
    ...new Map(
      records
        .flatMap((record) => record.messages ?? record.$set?.messages ?? (record.id ? record : []))
        .map((one) => [one.id, one]),
    ).values(),
  ];
  const calls = messages.flatMap(({ toolCalls }) => toolCalls ?? []);
  return [
    messages.filter(({ type, content }) => type === 'user' && /^(?!<session_context>)[^]/.test(said(content))).length,
    distinct(calls.map(({ id }) => id)),
    distinct(
      calls
        .filter(({ status, result }) => status !== 'success' || /Exit Code: [1-9]/.test(JSON.stringify(result)))
        .map(({ id }) => id),
    ),
  ];
}

function copilotCli(file) {
  const events = linesOf(file).filter(({ agentId, data }) => !agentId && !data?.parentToolCallId);
  const of = (wanted) => events.filter(({ type }) => type === wanted).map(({ data }) => data);
  return [
    of('user.message').filter(({ content, source, isAutopilotContinuation }) => content && !source && !isAutopilotContinuation)
      .length,
    of('tool.execution_start').length,
    of('tool.execution_complete').filter(({ success, result }) => !success || /exit code [1-9]\d*>\s*$/.test(result?.content))
      .length,
  ];
}

function copilotChat(file) {
  if (file.includes('transcripts')) return copilotCli(file);
  const root = { state: file.endsWith('l') ? undefined : parsed(textOf(file)) };
  for (const { kind, k = [], v, i } of root.state ? [] : linesOf(file)) {
    const keys = ['state', ...k];
    const holder = keys.slice(0, -1).reduce((node, key) => (node[key] ??= {}), root);
    holder[keys.at(-1)] = kind === 2 ? [...(holder[keys.at(-1)] ?? []).slice(0, i), ...(v ?? [])] : v;
  }
  const { requests } = root.state;
  const shown = ({ response = [] }) =>
    response.filter(({ kind, subAgentInvocationId }) => kind === 'toolInvocationSerialized' && !subAgentInvocationId);
  const made = ({ result }) => (result?.metadata?.toolCallRounds ?? []).flatMap(({ toolCalls }) => toolCalls ?? []);
  const results = requests.flatMap(({ result }) => Object.values(result?.metadata?.toolCallResults ?? {}));
  return [
    requests.filter(({ confirmation, message }) => !confirmation && message?.text).length,
    requests.flatMap((request) => (made(request).length > 0 ? made(request) : shown(request))).length,
    results.filter((result) => /"(?:ERROR while calling tool|String replacement failed)/.test(JSON.stringify(result))).length +
      requests
        .flatMap(shown)
        .filter(
          ({ isConfirmed, toolSpecificData }) =>
            isConfirmed === false || [0, 5].includes(isConfirmed?.type) || toolSpecificData?.terminalCommandState?.exitCode,
        ).length,
  ];
}

async function cursor(file) {
  if (file.endsWith('.jsonl')) {
    const records = linesOf(file);
    return [
      records.filter(({ role, message }) => role === 'user' && said(message.content)).length,
      blocks(records.flatMap(({ message }) => message ?? [])).filter(({ type }) => type === 'tool_use').length,
      0,
    ];
  }
  const old = await rowsOf(
    file,
    "SELECT value FROM ItemTable WHERE key LIKE '%aichat.chatdata' OR key = 'composer.composerData'",
  );
  const bubbles = [
    ...(await rowsOf(file, "SELECT value FROM cursorDiskKV WHERE key LIKE 'bubbleId:%'")),
    ...old.flatMap(({ tabs, allComposers }) => tabs ?? allComposers).flatMap((chat) => chat.bubbles ?? chat.conversation ?? []),
  ];
  const calls = bubbles.flatMap(({ toolFormerData }) => (toolFormerData?.name ? toolFormerData : []));
  return [
    bubbles.filter(({ type, text }) => [1, 'user'].includes(type) && text).length,
    calls.length,
    calls.filter(({ status }) => status !== 'completed').length,
  ];
}

function cline(file) {
  const { messages } = parsed(textOf(file));
  const all = blocks(messages);
  return [
    messages.filter(({ role, content }) => role === 'user' && said(content)).length,
    all.filter(({ type }) => type === 'tool_use').length,
    all.filter(({ is_error }) => is_error).length,
  ];
}

async function opencode(file) {
  const children = (kind, id) => {
    const folder = path.join(file, '../../..', kind, id);
    return fs.existsSync(folder) ? fs.readdirSync(folder).map((name) => parsed(textOf(path.join(folder, name)))) : [];
  };
  let infos, parts;
  if (file.endsWith('.db'))
    [infos, parts] = [await rowsOf(file, 'SELECT data FROM message'), await rowsOf(file, 'SELECT data FROM part')];
  else if (file.includes('export')) {
    const { messages } = parsed(textOf(file).replace(/^[^{]*/, ''));
    [infos, parts] = [messages.map(({ info }) => info), messages.flatMap((message) => message.parts)];
  } else {
    infos = children('message', path.basename(file, '.json'));
    parts = infos.flatMap(({ id }) => children('part', id));
  }
  const calls = parts.filter(({ type }) => type === 'tool');
  return [
    infos.filter(({ role, type }) => (role ?? type) === 'user').length,
    calls.length,
    calls.filter(({ state, tool }) => state.status === 'error' || state.metadata?.exit || tool === 'invalid').length,
  ];
}

function aider(file) {
  const count = (pattern) => textOf(file).match(pattern)?.length ?? 0;
  const failures = count(/^> .*did not conform to the edit format/gm);
  return [
    count(/(?<!^####.*\r?\n)^#### (?![/!])\S|^#### \/(?:ask|code|architect) /gm),
    count(/^> (?:Applied edit to|Running) |^#### (?:!|\/run |\/test )/gm) + failures,
    failures,
  ];
}

/** By the samples' folder names. Each gives [prompts, calls, failures] for one file. */
export const RAW_COUNTS = {
  'claude-code': claude,
  codex,
  'gemini-cli': gemini,
  'copilot-cli': copilotCli,
  'copilot-chat': copilotChat,
  cursor,
  'cline-roo': cline,
  opencode,
  aider,
};
