import fs from 'node:fs';
import { buildProgram } from '../../src/cli/program';
import { generatedEntries, hour, plantedHistory, workHistory } from '../support/histories';
import { CLI, jsonLines, Scratch } from '../support/scratch';
import { idOf, printByStore } from './stores';
import { timeTeamRun, withSilentModel } from './team-run';
import { against, assertCovered, ms, sideBySide, timeProcess } from './timing';

// In hours: after the real histories, and before today.
const LATER = 4000;

const hookCall = (hook_event_name, fields) => (_, round) => ({
  args: ['hook', 'claude'],
  input: JSON.stringify({ hook_event_name, session_id: `bench-${round}`, ...fields }),
});
const bash = { tool_name: 'Bash', tool_input: { command: 'npm test | tail' } };
const words = (...lines) => Object.fromEntries(lines.map((line) => [line, () => ({ args: line.split(' ') })]));
const noteOf = (round) => `The staging host is number ${round}.`;
const onNote = (...lines) =>
  Object.fromEntries(lines.map((line) => [line, (_, round) => ({ args: [...line.split(' '), idOf(noteOf(round))] })]));
const onShared = (verb) => (store, round) => ({ args: ['shared', verb, store.json('shared').lessons[round].ref] });

/** These have a target against an empty Node process. */
const QUICK = {
  ...words('learn', 'statusline', 'priors'),
  'hook, session start': hookCall('SessionStart'),
  'hook, prompt': hookCall('UserPromptSubmit', { prompt: 'Fix the failing lint in the parser tests' }),
  'hook, before a tool': hookCall('PreToolUse', bash),
  'hook, after a failure': hookCall('PostToolUseFailure', { ...bash, error: 'Exit code 1\nnpm error Missing script: "test"' }),
};

/** In order: later rows work on what earlier ones added. */
const OTHERS = {
  ...words(
    'score',
    'lessons',
    'patterns',
    'predict --command npm',
    'sessions',
    'export',
    'impact',
    'compare',
    'doctor',
    'config',
  ),
  ...words('teams list', 'teams propose docs', 'teams agents', 'episodes', 'status', 'priors --write NOTES.md'),
  ...words('kb list', 'kb search timeout', 'kb stats', 'kb export', 'kb log', 'global list', 'global export', 'shared list'),
  sql: () => ({ args: ['sql', 'select count(*) from sessions'] }),
  'connect claude': (store) => (store.json('disconnect', 'claude'), { args: ['connect', 'claude', '--yes'] }),
  'disconnect claude': (store) => (store.json('connect', 'claude', '--yes'), { args: ['disconnect', 'claude'] }),
  'learn, one more session': (store, round) => (
    store.log(...workHistory(1, { first: LATER + round })),
    { args: ['learn', '--no-embed'] }
  ),
  'hook, session end': (store, round) => (
    store.log(...workHistory(1, { first: LATER + 5 + round })),
    hookCall('SessionEnd')(store, round)
  ),
  'import, one session': (_, round) => ({
    args: ['import', '-', '--no-embed'],
    input: jsonLines([{ ...plantedHistory(1)[0], sessionId: `imported-${round}`, timestamp: hour(LATER + 10 + round) }]),
  }),
  correct: (_, round) => ({ args: ['correct', `imported-${round}`, '--outcome', 'partial'] }),
  'forget, one session': (_, round) => ({ args: ['forget', `imported-${round}`] }),
  'teams report': (_, round) => ({
    args: ['teams', 'report', '-'],
    input: JSON.stringify({ run_id: hour(round), problem_type: 'docs', pattern_used: 'writer', quality_score: 4 }),
  }),
  'kb add': (_, round) => ({ args: ['kb', 'add', noteOf(round)] }),
  ...onNote('kb pin', 'kb unpin', 'kb dismiss', 'kb restore', 'kb approve', 'share --yes', 'global promote'),
  'shared reject': onShared('reject'),
  'shared approve': onShared('approve'),
  'global import': (store) => ({ args: ['global', 'import', '-'], input: JSON.stringify(store.json('global', 'export')) }),
  'kb edit': (_, round) => ({ args: ['kb', 'edit', idOf(noteOf(round)), `${noteOf(round)} Ask first.`] }),
  ...onNote('kb forget', 'global demote'),
  'kb import, 100 entries': (_, round) => ({
    args: ['kb', 'import', '-'],
    input: jsonLines(generatedEntries(100, round).map(({ text }) => ({ text }))),
  }),
};

/** These have nothing left to do the second time. */
const ONCE = {
  'kb consolidate': (store) => (store.json('kb', 'add', 'Be careful.'), { args: ['kb', 'consolidate'] }),
  ...words('kb undo'),
  approve(store) {
    const clone = new Scratch();
    for (const name of ['.nightshift/trajectories', '.nightshift/kb'])
      fs.cpSync(store.path(name), clone.path(name), { recursive: true });
    return { args: ['approve', '--yes'], within: clone };
  },
};

function timeEach(calls, store, toCell) {
  const timerOf = (call) => (round) => {
    const { args, input, within: { project, env } = store } = call(store, round);
    return timeProcess(process.execPath, [CLI, ...args], { cwd: project, env, input });
  };
  return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, toCell(timerOf(call))]));
}

async function teamRun(store) {
  const { model, env } = await withSilentModel(store);
  const command = (args) => () => store.start(args, { env }).done;
  return timeTeamRun(model, {
    run: command(['run', 'Fix the cart total', '--check', 'true']),
    inject: command(['inject', 'Mind the cents']),
    stop: command(['stop']),
  });
}

export async function commands(data) {
  const quick = await printByStore(data, 'Whole processes, against an empty Node process', 'Command', (store) => {
    store.json('learn');
    const empty = () => timeProcess(process.execPath, ['-e', '0'], { env: store.env });
    return timeEach(QUICK, store, (measure) => against(...sideBySide(21, [measure, empty])));
  });
  const others = await printByStore(data, 'Other commands', 'Command', async (store) => ({
    ...timeEach(OTHERS, store, (measure) => ms(sideBySide(3, [measure])[0])),
    ...(await teamRun(store)),
    ...timeEach(ONCE, store, (measure) => ms(measure(0))),
  }));
  const names = (command, path) =>
    command.commands.length > 0 ? command.commands.flatMap((own) => names(own, [...path, own.name()])) : path.join(' ');
  // The MCP server is timed with its tools.
  assertCovered(names(buildProgram(), []), [...quick, ...others, 'mcp']);
}
