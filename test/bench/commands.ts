import { hour, plantedHistory, workHistory } from '../support/histories';
import { printTable } from '../support/public-data';
import { CLI, jsonLines } from '../support/scratch';
import { storesOf } from './stores';
import { against, ms, sideBySide, timeProcess } from './timing';

// In hours: after the real histories, and before today.
const LATER = 4000;
const hookCall = (hook_event_name, fields) => (_, round) => ({
  args: ['hook', 'claude'],
  input: JSON.stringify({ hook_event_name, session_id: `bench-${round}`, ...fields }),
});
const bash = { tool_name: 'Bash', tool_input: { command: 'npm test | tail' } };
const words = (...lines) => Object.fromEntries(lines.map((line) => [line, () => ({ args: line.split(' ') })]));

/** These have a target against an empty Node process. */
const QUICK = {
  ...words('learn', 'statusline', 'priors'),
  'hook: session start': hookCall('SessionStart'),
  'hook: prompt': hookCall('UserPromptSubmit', { prompt: 'Fix the failing lint in the parser tests' }),
  'hook: before a tool': hookCall('PreToolUse', bash),
  'hook: after a failure': hookCall('PostToolUseFailure', { ...bash, error: 'Exit code 1\nnpm error Missing script: "test"' }),
};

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
    'teams list',
    'teams propose docs',
    'episodes',
    'status',
    'global',
    'shared',
    'connect claude',
  ),
  ...words('kb list', 'kb search timeout', 'kb stats', 'kb export'),
  sql: () => ({ args: ['sql', 'select count(*) from sessions'] }),
  'learn, one more session': (store, round) => (
    store.log(...workHistory(1, { first: LATER + round })),
    { args: ['learn', '--no-embed'] }
  ),
  'import, one session': (_, round) => ({
    args: ['import', '-', '--no-embed'],
    input: jsonLines([{ ...plantedHistory(1)[0], sessionId: `imported-${round}`, timestamp: hour(LATER + 10 + round) }]),
  }),
  'forget, one session': (_, round) => ({ args: ['forget', `imported-${round}`] }),
  'kb add': (_, round) => ({ args: ['kb', 'add', `The staging host is number ${round}.`] }),
  ...words('kb consolidate'),
};

export function commands(data) {
  const stores = storesOf(data);
  const timer = (store, call) => (round) => {
    const { args, input } = call(store, round);
    return timeProcess(process.execPath, [CLI, ...args], { cwd: store.project, env: store.env, input });
  };
  const rows = (calls, cell) =>
    Object.entries(calls).map(([name, call]) => [name, ...Object.values(stores).map((store) => cell(store, timer(store, call)))]);
  const quick = rows(QUICK, ({ env }, measure) =>
    against(...sideBySide(21, [measure, () => timeProcess(process.execPath, ['-e', '0'], { env })])),
  );
  printTable('Whole processes, against an empty Node process', ['Command', ...Object.keys(stores)], quick);
  printTable(
    'Other commands',
    ['Command', ...Object.keys(stores)],
    rows(OTHERS, (_, measure) => ms(sideBySide(3, [measure])[0])),
  );
}
