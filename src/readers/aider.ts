import { basename, dirname, join } from 'node:path';
import { hashOf } from '../core/hash';
import { describeCall } from '../core/trajectory/call';
import type { SessionRecorder } from '../core/trajectory/session-recorder';
import type { CallResult } from '../core/trajectory/step-recorder';
import type { Reader } from './reader';

const HISTORY = '.aider.chat.history.md';
const RUN_START = /^# aider chat started at (.+?)\s*$/m;
const USER_COMMAND = /^(?:\/run |\/test |!)(.+)/;

export const aiderReader: Reader = {
  agent: 'aider',
  label: 'Aider',
  pattern: /\.md$/,
  livesInCheckout: true,

  locate: ({ machine: { env }, checkouts }) =>
    checkouts.map((folder) => join(folder, basename(env.AIDER_CHAT_HISTORY_FILE || HISTORY))),

  recognises: ({ head }) => RUN_START.test(head.slice(0, 200)),

  /** One file holds every run. Aider has no tool calls, so steps are derived from what it prints. */
  read(log, reading) {
    const [, ...runs] = log.text().split(RUN_START);
    for (let index = 0; index < runs.length; index += 2) {
      const [started = '', body = ''] = runs.slice(index, index + 2);
      const lines = body.split('\n').map((line) => line.trimEnd());
      const session = reading.begin(`aider-${started.replace(/\D/g, '')}-${hashOf(lines.find(Boolean) ?? '', 6)}`);
      session.enter(dirname(log.path));
      // Aider writes local time with no zone.
      session.at(started.replace(' ', 'T'));
      reading.guard(() => addRun(session, lines));
    }
  },
};

function addRun(session: SessionRecorder, lines: string[]): void {
  let prompt: string[] = [];
  for (const [index, line] of [...lines, ''].entries()) {
    if (line.startsWith('#### ') || line === '####') {
      prompt.push(line.slice('#### '.length));
      continue;
    }
    if (prompt.length > 0) addInput(session, prompt.join('\n'));
    prompt = [];
    if (line.startsWith('> ')) addOutput(session, line.slice(2), index);
  }
}

function addStep({ main }: SessionRecorder, name: string, input: string, result: CallResult): void {
  main.result(main.call(undefined, describeCall(name, input)), result);
}

function addInput(session: SessionRecorder, text: string): void {
  const command = USER_COMMAND.exec(text)?.[1];
  // No exit codes are logged.
  if (command) addStep(session, 'bash', command, { unsettled: 'unseen' });
  else if (text === '/undo') session.message('undo');
  else if (!/^\/(?!ask |code |architect )[\w-]+(?:\s|$)/.test(text))
    session.message('prompt', text.replace(/^\/(?:ask|code|architect) /, ''));
}

function addOutput(session: SessionRecorder, text: string, index: number): void {
  const edited = /^Applied edit to (.+)/.exec(text)?.[1];
  const ran = /^Running (.+)/.exec(text)?.[1];
  const tokens = /^Tokens: ([\d.,]+k?) sent,.*?([\d.,]+k?) received\.(?: Cost: \S+ message, \$([\d.]+) session)?/.exec(text);
  session.model = /^(?:Main m|M)odel: (\S+) with/.exec(text)?.[1] ?? session.model;
  if (edited) addStep(session, 'edit', edited, {});
  else if (ran) addStep(session, 'bash', ran, { unsettled: 'unseen' });
  else if (text.includes('did not conform to the edit format')) addStep(session, 'edit', '', { output: text, isError: true });
  else if (text.startsWith('^C')) session.message('interrupt');
  else if (tokens) {
    const count = (figure = ''): number => Math.round(parseFloat(figure.replaceAll(',', '')) * (figure.endsWith('k') ? 1000 : 1));
    session.spend(`${index}`, { input: count(tokens[1]), output: count(tokens[2]) });
    if (tokens[3]) session.costUsd = Number(tokens[3]);
  }
}
