import { sumBy } from '../../src/core/collections';
import { HISTORIES, parseLines, printTable, share } from '../support/public-data';
import { learned } from './learned';

const fits = ({ match }, { text }) => new RegExp(match, 'i').test(text);

export function lessons(data) {
  const rows = HISTORIES.map((name) => {
    const { project, trajectories } = learned(data, name);
    const [expected, junk] = ['lessons', 'junk'].map((list) => parseLines(data.expected(`${name}-${list}.jsonl`)));
    const top = project.json('lessons').slice(0, 25);
    const retired = project.json('lessons', '--all').filter(({ status }) => status === 'retired');
    const found = expected.filter((one) => [...top, ...retired].some((lesson) => fits(one, lesson)));
    const junkIn = (count) =>
      top.slice(0, count).filter((lesson) => junk.some((one) => fits(one, lesson)) && !expected.some((one) => fits(one, lesson)))
        .length;
    const wasted = (list) => sumBy(list, ({ wastedCalls }) => wastedCalls ?? 0);
    const steps = trajectories.flatMap((trajectory) => trajectory.steps);

    console.log(`\n${name}, top lessons:\n${top.map(({ text }, index) => `${index + 1}. ${text}`).join('\n')}`);
    console.log(`Retired:\n${retired.map(({ text, reason }) => `- ${text} (${reason})`).join('\n')}`);
    console.log(`Missed: ${expected.flatMap((one) => (found.includes(one) ? [] : one.id)).join(', ')}`);
    const counts = [trajectories.length, steps.length, steps.filter(({ isError }) => isError).length];
    return [
      name,
      ...counts,
      `${found.length} of ${expected.length}`,
      share(wasted(found), wasted(expected)),
      junkIn(5),
      junkIn(10),
    ];
  });
  printTable(
    'Lessons',
    ['History', 'Sessions', 'Calls', 'Failed', 'Expected lessons found', 'Their wasted calls', 'Junk in top 5', 'Junk in top 10'],
    rows,
  );
}
