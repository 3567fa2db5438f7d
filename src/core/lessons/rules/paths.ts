import { posix } from 'node:path';
import { mostCommon } from '../../collections';
import { code } from '../../text/format';
import { isInProject, isUnder } from '../../text/paths';
import { passed } from '../../trajectory/steps';
import { lastOrder, sessionsIn, stepsAfter, type Rule, type SessionView } from '../rule';
import { isPlainName } from '../safety';

/** A path that agents keep guessing, and the similar one that exists. */
export const missingPath: Rule = {
  name: 'path',

  observe: (view) =>
    view.failures.flatMap(({ index, step, causes }) => {
      const cause = causes.find(({ kind }) => kind === 'missing-path');
      if (!cause || step.cwd || !isInProject(cause.subject) || !isPlainName(cause.subject)) return [];
      // A path that only the output names is the code's trouble, not a guess by the agent.
      if (!`${step.input} ${step.files?.join(' ')}`.includes(cause.subject)) return [];
      const suggested = cause.detail && posix.join(posix.dirname(cause.subject), posix.basename(cause.detail));
      const fix = similarPath(view, index, cause.subject) ?? suggested;
      const base = { step: index, wasted: 1, scope: 'Read' };
      const folder = posix.dirname(cause.subject);
      // The file was one level up, so what was made up is the folder.
      if (fix === posix.join(folder, '..', posix.basename(cause.subject)))
        return { ...base, key: `path:${folder}`, cause: { ...cause, subject: folder }, flag: true };
      return {
        ...base,
        key: `path:${cause.subject}`,
        cause,
        fix: fix && fix !== cause.subject && isPlainName(fix) ? fix : undefined,
      };
    }),

  conclude(seen, history) {
    const path = seen[0]?.cause?.subject ?? '';
    const fix = mostCommon(seen.map((sighting) => sighting.fix));
    const lastExisted = history.findLastIndex(({ notes }) => notes.files.some((file) => isUnder(path, file)));
    const misses = sessionsIn(seen.filter(({ order }) => order > lastExisted));
    const existsNow = lastExisted >= lastOrder(seen);
    if (existsNow ? !fix || sessionsIn(seen) < 2 : misses < (fix ? 1 : 2)) return undefined;
    const parent = path.includes('/') ? code(`${posix.dirname(path)}/`) : 'the project root';
    const hint = seen.some(({ flag }) => flag)
      ? ` folder; those files sit directly in ${parent}`
      : ` in this project. List ${parent} instead of guessing the path`;
    return {
      kind: 'fact',
      text: `There is no ${code(path)}${fix ? `; the path is ${code(fix)}` : hint}.`,
      status: existsNow ? 'retired' : misses < (fix || seen.some(({ flag }) => flag) ? 2 : 3) ? 'candidate' : 'active',
      reason: existsNow ? `${code(path)} exists now.` : undefined,
      trigger: { path, cause: { kind: 'missing-path', subject: path } },
      reliesOn: fix ? [fix] : undefined,
      absent: path,
    };
  },
};

function similarPath(view: SessionView, index: number, missing: string): string | undefined {
  const { name, base, dir } = posix.parse(missing);
  const isSimilar = (path: string): boolean => {
    const other = posix.parse(path);
    return path !== missing && isInProject(path) && (other.base === base || (other.dir === dir && other.name === name));
  };
  const worked = stepsAfter(view, index, 6).filter(([step]) => passed(step) && step.tool !== 'Write');
  return worked
    .flatMap(([step, at]) => [...(step.files ?? []), ...(view.runs[at]?.flatMap(({ words }) => words.slice(1)) ?? [])])
    .find(isSimilar);
}

/** Build output that agents try to stage. */
export const ignoredPath: Rule = {
  name: 'ignored',

  observe: ({ failures }) =>
    failures.flatMap(({ index, causes: [cause] }) =>
      cause?.kind === 'ignored-path' && isPlainName(cause.subject)
        ? { key: `ignored:${cause.subject}`, step: index, wasted: 1, scope: 'git', cause }
        : [],
    ),

  conclude(seen) {
    const path = seen[0]?.cause?.subject ?? '';
    const status = sessionsIn(seen) < 2 ? 'candidate' : 'active';
    return {
      kind: 'fact',
      text: `${code(path)} is git-ignored, so \`git add\` refuses it. Leave it out when you stage files.`,
      status,
      trigger: { cause: { kind: 'ignored-path', subject: path } },
    };
  },
};
