import { mineLessons } from '../../src/core/lessons/mine';
import { toTrajectory } from '../../src/core/trajectory/assemble';
import { describeCall } from '../../src/core/trajectory/call';
import { digestOf } from '../../src/core/trajectory/digest';
import { SessionRecorder } from '../../src/core/trajectory/session-recorder';
import { hour } from './histories';

/** A trajectory straight from the turns that `claudeLog` takes, with no file in between. */
export function trajectoryOf(turns, index = 0, agent = 'claude') {
  const recorder = new SessionRecorder({
    agent,
    sessionId: `s${index}`,
    source: { path: '', createdAt: 0 },
    modifiedAt: 0,
    rootOf: (folder) => folder,
  });
  recorder.at(hour(index));
  recorder.enter('/work/shop');
  for (const { say, read, edit, from, run, cwd, tool, input, output, error, exit } of turns) {
    if (say) {
      recorder.message('prompt', say);
      continue;
    }
    const call = run
      ? ['Bash', { command: run, cwd }]
      : read
        ? ['Read', { path: read }]
        : edit
          ? ['Edit', { path: edit, old_string: from }]
          : [tool, input];
    const key = recorder.main.call(undefined, describeCall(...call));
    recorder.main.result(key, {
      output: error ?? output ?? '',
      isError: Boolean(error || exit),
      exitCode: run ? (exit ?? 0) : undefined,
    });
  }
  return toTrajectory(recorder.finish());
}

/** The lessons of these sessions, each a list of turns. */
export function lessonsOf(...sessions) {
  const digests = sessions.map((turns, index) =>
    digestOf(trajectoryOf([{ say: 'Fix the bug' }, ...turns], index, index % 2 ? 'codex' : 'claude')),
  );
  return mineLessons(digests, [], () => false);
}

export const activeTexts = (lessons) => lessons.filter(({ status }) => status === 'active').map(({ text }) => text);
