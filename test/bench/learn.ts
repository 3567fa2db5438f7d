import fs from 'node:fs';
import path from 'node:path';
import { workHistory } from '../support/histories';
import { HISTORIES, printTable } from '../support/public-data';
import { CLI, Scratch, scratchFolder, write } from '../support/scratch';
import { installPeer } from './peers';
import { against, ms, sideBySide, timeProcess } from './timing';

const CCUSAGE = 'ccusage@20.0.24';
const PARSE_BASELINE = `const fs = require('fs');
for (const name of fs.readdirSync(process.argv[1], { recursive: true }).filter((file) => file.endsWith('.jsonl')))
  for (const line of fs.readFileSync(process.argv[1] + '/' + name, 'utf8').split('\\n')) if (line) JSON.parse(line);`;

/** The histories, `times` over. Each copy gets other ids and another year, so that it is no fork of the first. */
function copies(data, times) {
  const folder = scratchFolder();
  for (const name of HISTORIES) {
    const source = path.join(data.history(name), '.claude/projects/-home-dev-project');
    for (const file of fs.readdirSync(source)) {
      const text = fs.readFileSync(path.join(source, file), 'utf8');
      for (let copy = 0; copy < times; copy++) {
        const renamed = text
          .replace(/("(?:sessionId|uuid)":")./g, `$1${copy}`)
          .replace(/("timestamp":")(\d{4})/g, (_, key, year) => key + (year - copy));
        write(path.join(folder, 'projects/-home-dev-project', copy + file.slice(1)), renamed);
      }
    }
  }
  return folder;
}

/** Any log may have been resumed, so `learn` has to look at the date of each. */
function nothingNew() {
  const store = new Scratch();
  const { project: cwd, env } = store;
  const rows = [200, 2000, 20_000].map((count) => {
    store.log(...workHistory(count, { first: -count })).learn();
    const times = sideBySide(21, [
      () => timeProcess(process.execPath, [CLI, 'learn', '--no-embed'], { cwd, env }),
      () => timeProcess(process.execPath, ['-e', '0'], { env }),
    ]);
    return [fs.readdirSync(path.dirname(store.logPath('any'))).length.toLocaleString('en'), against(...times)];
  });
  printTable('Nothing new, against an empty Node process', ['Logs on disk', '`learn`'], rows);
}

export function learn(data) {
  const peers = installPeer('ccusage', CCUSAGE);
  const rows = [1, 10].map((times) => {
    const logs = copies(data, times);
    const peak = path.join(logs, 'peak');
    const probe = write(
      path.join(logs, 'probe.cjs'),
      `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(peak)}, '' + process.resourceUsage().maxRSS))`,
    );
    const ours = (...flags) => {
      const { project, env } = new Scratch();
      return timeProcess(process.execPath, [...flags, CLI, 'learn', '--no-embed', '--from', logs], { cwd: project, env });
    };
    const { env } = new Scratch();
    const [baseline, own, peer] = sideBySide(times === 1 ? 21 : 3, [
      () => timeProcess(process.execPath, ['-e', PARSE_BASELINE, logs], { env }),
      () => ours(),
      () =>
        timeProcess(path.join(peers, '.bin/ccusage'), ['claude', 'session', '--offline', '--json'], {
          env: { ...env, CLAUDE_CONFIG_DIR: logs },
        }),
    ]);
    ours('--require', probe);
    const memory = `${Math.round(fs.readFileSync(peak, 'utf8') / 1024)} MB`;
    fs.rmSync(logs, { recursive: true });
    return [
      times === 1 ? 'Both histories' : 'Ten times that',
      ms(baseline),
      against(own, baseline),
      memory,
      against(peer, baseline),
    ];
  });
  printTable('Cold learn', ['Logs', 'Parse baseline', '`learn --no-embed`', 'Its peak memory', `${CCUSAGE} (tokens only)`], rows);
  nothingNew();
}
