import type { Command } from 'commander';
import { UsageError } from '../../core/errors';
import { formatChain } from '../../core/patterns/chains';
import { STABLE_SESSIONS, type Pattern } from '../../core/patterns/pattern';
import type { Summary } from '../../core/score/summary';
import { COMPONENTS, type Component } from '../../core/score/types';

import { counted, formatEstimate, percent } from '../../core/text/format';
import { digestsOf, patternsOf, statusLineOf, summaryOf } from '../../engine/analysis';
import type { Project } from '../../engine/project';
import { action, wholeNumber, type Output } from '../action';
import { styled, table } from '../output';

export function addInsightCommands(program: Command): void {
  program
    .command('lessons')
    .description('list active and proposed lessons, best first')
    .option('--all', 'include retired and dismissed ones')
    .action(action<{ all?: boolean }>(({ project, options }) => listLessons(project, options.all)));

  program
    .command('patterns')
    .description('rank tool chains by their evidence')
    .option('--global', 'chains that hold across your projects')
    .option('--limit <n>', 'show only the first n', wholeNumber)
    .action(
      action<{ global?: boolean; limit?: number }>(async ({ project, options }) => {
        const all = options.global
          ? (await import('../../engine/federation/overview')).globalPatternsOf(project)
          : await patternsOf(project);
        const patterns = all.slice(0, options.limit);
        const summary = options.global ? undefined : await summaryOf(project);
        return { json: patterns, text: () => describePatterns(patterns, summary) };
      }),
    );

  program
    .command('score')
    .description('show the latest score, its components and the failure modes')
    .action(action(async ({ project }) => scoreOutput(await summaryOf(project), describeScore)));
  program
    .command('statusline')
    .description('print the score as one line')
    .action(action(async ({ project }) => scoreOutput(await summaryOf(project), statusLineOf)));

  program
    .command('priors')
    .description('print what the next session is told')
    .option('--write <file>', 'update the marked section of this file instead')
    .action(
      action<{ write?: string }>(async ({ project, options: { write } }) => {
        const priors = (await import('../../engine/priors')).priorsOf(project, await summaryOf(project));
        if (write !== undefined) (await import('../../engine/publish')).writePriors(project, write, priors);
        return {
          json: priors,
          text: write ? `Updated the Session Priors in ${write} (about ${priors.tokens} tokens).` : priors.text,
        };
      }),
    );

  program
    .command('predict')
    .description('give known risks and fixes; silent when unsure')
    .option('--command <text>', 'a command that is about to run')
    .option('--file <path>', 'a path that is about to be used')
    .option('--error <text>', 'the output of a failure')
    .action(
      action<{ command?: string; file?: string; error?: string }>(async ({ project, options }) => {
        if ([options.command, options.file, options.error].every((given) => given === undefined))
          throw new UsageError('Give --command, --file or --error.');
        const found = (await import('../../engine/predict'))
          .predict(project, options, process.cwd())
          .map(({ id, text, sessions = 0 }) => ({ id, text, sessions }));
        return { json: found, text: found.map(({ text, sessions }) => `${text} (${counted(sessions, 'session')})`).join('\n') };
      }),
    );

  program
    .command('impact')
    .description('show whether delivered lessons stopped the repeats')
    .action(action(({ project }) => showImpact(project)));
  program
    .command('compare')
    .description('compare agents and models, with 95% intervals')
    .action(action(({ project }) => showComparison(project)));
}

async function listLessons(project: Project, all: boolean | undefined): Promise<Output> {
  const { sessions, repeatedCalls } = await summaryOf(project);
  const { rankedLessons, visibleLessons } = await import('../../engine/knowledge/visible');
  const ended = all ? visibleLessons(project).filter(({ status }) => status === 'retired' || status === 'dismissed') : [];
  const lessons = [...rankedLessons(project), ...ended].map(
    ({ id, kind, text, sessions: seen = 0, wastedCalls = 0, status, reason, tier, origin, pinned, mined }) => ({
      ...{ id, kind, text, sessions: seen, wastedCalls, status, reason, tier, origin, pinned },
      ...{ rule: mined?.rule, lastSeen: mined?.lastSeen, evidence: mined?.evidence },
    }),
  );
  const describe = (lesson: (typeof lessons)[number]): string => {
    const facts = [
      lesson.id,
      lesson.status !== 'active' && lesson.status,
      lesson.tier === 'global' && 'global',
      lesson.sessions > 0 && counted(lesson.sessions, 'session'),
      lesson.wastedCalls > 0 && counted(lesson.wastedCalls, 'wasted call'),
      lesson.lastSeen && `last seen ${lesson.lastSeen.slice(0, 10)}`,
      lesson.reason,
    ];
    return `${lesson.text}\n${styled('dim', `  ${facts.filter(Boolean).join(' · ')}`)}`;
  };
  const heading = styled(
    'bold',
    `${counted(sessions, 'session')} read, ${counted(repeatedCalls, 'call')} spent on repeated mistakes.`,
  );
  return {
    json: lessons,
    text: () =>
      [
        heading,
        ...(lessons.length > 0
          ? lessons.map(describe)
          : ['No lessons yet: a mistake becomes one when a second session repeats it.']),
      ].join('\n\n'),
  };
}

function describePatterns(patterns: Pattern[], summary: Summary | undefined): string {
  const rows = patterns.map(
    ({ domain, chain, occurrences, sessions, successRate, interval, checkPassRate, evidence, effect }) => [
      ...[
        domain,
        formatChain(chain),
        occurrences,
        sessions,
        percent(successRate),
        interval.map(percent).join('–'),
        percent(checkPassRate),
      ],
      `${evidence}, ${effect}`,
    ],
  );
  const thin = Object.entries(summary?.sessionsByDomain ?? {}).filter(
    ([domain, count]) => count < STABLE_SESSIONS && patterns.some((pattern) => pattern.domain === domain),
  );
  const empty = summary ? 'No chain has occurred 10 times yet.' : 'No chain holds in three projects yet.';
  const notes = thin.map(
    ([domain, count]) => `${domain} has only ${counted(count, 'session')}, so its rates are still unstable.`,
  );
  return [
    table(['Domain', 'Chain', 'Seen', 'Sessions', 'Success', '95% interval', 'Next check', 'Evidence'], rows, empty),
    ...notes,
  ].join('\n');
}

function scoreOutput(summary: Summary, describe: (summary: Summary) => string): Output {
  const { latest, trend, average, modes, sessions } = summary;
  const components = latest?.score.components ?? Object.fromEntries(Object.keys(COMPONENTS).map((name) => [name, null]));
  const json = {
    score: latest?.score.value ?? null,
    trend,
    components,
    line: statusLineOf(summary),
    average,
    sessions,
    sessionId: latest?.sessionId,
    flagged: latest?.score.diagnosis !== undefined,
    diagnosis: latest?.score.diagnosis,
    failureModes: modes,
  };
  return { json, text: () => describe(summary) };
}

function describeScore(summary: Summary): string {
  if (!summary.latest) return `${statusLineOf(summary)}\nNo session has been scored yet. Run \`nightshift learn\`.`;
  const { components, diagnosis } = summary.latest.score;
  const rows = (Object.keys(COMPONENTS) as Component[]).map((name) => [
    COMPONENTS[name].label,
    components[name] === null ? 'no evidence' : `${Math.round(components[name])} of ${COMPONENTS[name].points}`,
  ]);
  const modes = summary.modes
    .filter(({ sessions }) => sessions > 0)
    .map(({ title, finding, advice = '' }) => `${styled('bold', title)}: ${finding} ${advice}`.trim());
  return [
    statusLineOf(summary),
    table(['Component', 'Points'], rows),
    ...(diagnosis ? [`Flagged: ${diagnosis.did} ${diagnosis.better}`] : []),
    ...modes,
  ].join('\n\n');
}

async function showImpact(project: Project): Promise<Output> {
  const report = await (await import('../../engine/impact')).impactOf(project);
  const { share, briefed, withheld, wastedCallsSaved } = report.experiment;
  const rows = report.lessons.map(({ delivered, before, since, text }) => [
    delivered,
    `${before.repeats} of ${before.sessions}`,
    `${since.repeats} of ${since.sessions}`,
    text,
  ]);
  const result = formatEstimate(wastedCallsSaved, (value) => value.toFixed(1));
  const experiment =
    share === 0 && withheld === 0
      ? 'To test for a cause, withhold priors from a random share of sessions: nightshift config experimentShare 0.2'
      : `Experiment: ${briefed} briefed and ${withheld} withheld sessions. ${result ? `Wasted calls saved a session: ${result}.` : 'Too few to compare yet.'}`;
  const observed = table(
    ['Delivered', 'Repeats before', 'Repeats since', 'Lesson'],
    rows,
    'No lesson has been delivered yet. Connect an agent with `nightshift connect`.',
  );
  return {
    json: report,
    text: `${observed}\n\n${rows.length > 0 ? 'These are observations: other things may have changed too. ' : ''}${experiment}`,
  };
}

async function showComparison(project: Project): Promise<Output> {
  const groups = (await import('../../engine/impact')).compareAgents(await digestsOf(project));
  const rows = groups.map(({ agent, model, sessions, success, wastedCalls, tokens, costUsd }) => [
    ...[agent, model, sessions, formatEstimate(success, percent), formatEstimate(wastedCalls, (value) => value.toFixed(1))],
    ...[
      formatEstimate(tokens, (value) => `${Math.round(value / 1000)}k`),
      formatEstimate(costUsd, (value) => `$${value.toFixed(2)}`),
    ],
  ]);
  return {
    json: groups,
    text: table(['Agent', 'Model', 'Sessions', 'Success', 'Wasted calls', 'Tokens', 'Cost'], rows, 'No sessions yet.'),
  };
}
