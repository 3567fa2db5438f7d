import type { VNode } from 'preact';
import type { TeamsView } from '../../src/protocol/views';
import { inDependencyOrder, type RunStatus } from '../../src/protocol/vocabulary';
import { api, host, useData, useKept } from '../shared/host';
import { Await, Choice, day, Icon, Prose, Section } from '../shared/parts';
import { Chart, shortDay, smoothed } from './chart';
import { Bar, Table, type Column } from './table';

type Of<Field extends 'patterns' | 'agents' | 'episodes'> = Column<TeamsView[Field][number]>[];

const NODE_ICONS = { waiting: 'circle-large-outline', running: 'sync codicon-modifier-spin', done: 'pass', failed: 'error' };

const AGENTS: Of<'agents'> = [
  { title: 'Agent type', value: ({ agent }) => agent },
  { title: 'Runs', value: ({ perf_runs }) => perf_runs, isFigure: true },
  { title: 'Without error', value: ({ perf_successes }) => perf_successes, isFigure: true },
  {
    title: 'Quality',
    value: ({ perf_avg_quality }) => perf_avg_quality,
    show: ({ perf_avg_quality }) => perf_avg_quality?.toFixed(1),
    isFigure: true,
  },
];

const EPISODES: Of<'episodes'> = [
  { title: 'When', value: ({ at }) => at, show: ({ at }) => <span class="nowrap">{day(at)}</span> },
  { title: 'Problem', value: ({ problem_type }) => problem_type },
  { title: 'Team', value: ({ pattern_used }) => pattern_used },
  { title: 'Source', value: ({ source }) => source },
  { title: 'Quality', value: ({ quality_score }) => quality_score, isFigure: true },
  {
    title: 'Cost',
    value: ({ cost_usd }) => cost_usd,
    show: ({ cost_usd }) => (cost_usd === null ? null : `$${cost_usd.toFixed(2)}`),
    isFigure: true,
  },
];

export function TeamsPage(): VNode {
  return <Await on={useData(() => api.teams())}>{(view) => <Teams {...view} />}</Await>;
}

function Teams({ patterns, agents, episodes, run, events }: TeamsView): VNode {
  const types = [...new Set(patterns.toSorted((a, b) => b.runs - a.runs).map(({ problem_type }) => problem_type))];
  const [chosen, setChosen] = useKept<(typeof types)[number] | undefined>('problem', undefined);
  const type = chosen ?? types[0];
  const own = patterns.filter(({ problem_type }) => problem_type === type);
  const scale = Math.max(1, ...own.map(({ ucb }) => ucb ?? 0));
  const columns: Of<'patterns'> = [
    { title: 'Team', value: ({ pattern }) => pattern },
    { title: 'Origin', value: ({ origin }) => origin },
    { title: 'Rated runs', value: ({ runs }) => runs, isFigure: true },
    {
      title: 'Mean',
      value: ({ meanQuality }) => meanQuality,
      show: ({ meanQuality }) => meanQuality?.toFixed(2),
      isFigure: true,
    },
    {
      title: 'Bonus',
      hint: 'For exploration; it shrinks as the team is tried',
      value: ({ bonus }) => bonus,
      show: ({ bonus }) => bonus?.toFixed(2),
      isFigure: true,
    },
    {
      title: 'UCB1',
      value: ({ ucb }) => ucb,
      show: ({ ucb, meanQuality: mean }) =>
        ucb === null || mean === null ? (
          <span class="muted">untried</span>
        ) : (
          <span class="with-bar">
            <Bar
              spans={[
                [0, ucb / scale, 'faint'],
                [0, mean / scale],
              ]}
            />
            {ucb.toFixed(2)}
          </span>
        ),
    },
  ];
  const [labels, qualities, costs] = [
    episodes.map(({ at }) => shortDay(at)),
    episodes.map(({ quality_score }) => quality_score),
    episodes.map(({ cost_usd }) => cost_usd),
  ];
  return (
    <>
      <div class="headline">
        <div>
          <h1>Which team suits which problem</h1>
          <p class="muted">Every session counts as an episode, with its subagents as its team.</p>
        </div>
        <button disabled={run?.state === 'running'} onClick={() => void host.command('runTask')}>
          Run a task with a team…
        </button>
      </div>
      {run && <Run run={run} events={events} />}
      <Section
        title="Team patterns"
        hint="The solid part of each bar is mean quality, the faint part the bonus for being little tried. Untried teams are proposed first."
      >
        <Choice label="Problem type" value={type} options={types} onChange={setChosen} />
        <Table label="Team patterns" rows={own} columns={columns} empty="" />
      </Section>
      {episodes.length > 1 && (
        <div class="columns">
          <Section title="Quality over runs">
            <Chart
              summary="Quality of each episode, from 1 to 5."
              labels={labels}
              top={5}
              series={[
                { label: 'Episode', values: qualities, colour: 'purple', shape: 'dots' },
                { label: 'Average of 10', values: smoothed(qualities), colour: 'blue', shape: 'line' },
              ]}
            />
          </Section>
          <Section title="Cost over runs">
            {costs.some(Boolean) ? (
              <Chart
                summary="Cost of each episode in dollars."
                labels={labels}
                series={[{ label: 'Dollars', values: costs, colour: 'green', shape: 'bars' }]}
              />
            ) : (
              <p class="muted none">These logs give no costs.</p>
            )}
          </Section>
        </div>
      )}
      <div class="columns">
        <Section title="Episodes">
          <Table label="Episodes" rows={episodes.toReversed()} columns={EPISODES} first={8} empty="No episodes yet." />
        </Section>
        <Section title="Agent types">
          <Table label="Agent types" rows={agents} columns={AGENTS} empty="No episodes yet." />
        </Section>
      </div>
    </>
  );
}

function Run({
  run: { task, state, reason, nodes, attempt, budget, spentUsd, quality, branch },
  events,
}: {
  run: RunStatus;
  events: TeamsView['events'];
}): VNode {
  const stages = nodes.length > 0 ? (inDependencyOrder(nodes) as RunStatus['nodes'][]) : [];
  const facts = [
    `attempt ${attempt} of ${budget.attempts}`,
    `$${spentUsd.toFixed(2)} of $${budget.usd.toFixed(2)}`,
    quality !== null && `quality ${quality} of 5`,
    reason,
  ];
  return (
    <Section title={state === 'running' ? 'Running now' : 'Last run'} hint={task}>
      <ol class="graph">
        {stages.map((stage) => (
          <li>
            {stage.map((node) => (
              <span class={`node ${node.state}`}>
                <Icon name={NODE_ICONS[node.state]} /> {node.id} <span class="muted">{node.state}</span>
              </span>
            ))}
          </li>
        ))}
      </ol>
      <div class="row">
        <span class="badge">{state}</span>
        <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
        {state === 'running' && (
          <button class="secondary" onClick={() => void host.command('injectNote')}>
            Send a note…
          </button>
        )}
        {state === 'running' && (
          <button class="secondary" onClick={() => void host.command('stopRun')}>
            Stop
          </button>
        )}
        {state !== 'running' && branch && (
          <button class="link" onClick={() => void host.command('reviewRun')}>
            Review {branch}
          </button>
        )}
      </div>
      <ol class="evidence more">
        {events
          .filter(({ type }) => type !== 'node')
          .map(({ text }) => (
            <li>
              <Prose text={text} />
            </li>
          ))}
      </ol>
    </Section>
  );
}
