import type { VNode } from 'preact';
import type { Comparison, ImpactReport } from '../../src/protocol/reports';
import { formatEstimate, percent } from '../../src/protocol/vocabulary';
import { api, useData } from '../shared/host';
import { Await, Prose, Section } from '../shared/parts';
import { Connect } from './connect';
import { Table, type Column } from './table';

type Row = ImpactReport['lessons'][number];

const oneDecimal = (value: number): string => value.toFixed(1);

function repeats(title: string, period: 'before' | 'since'): Column<Row> {
  const show = ({ [period]: { repeats: count, sessions } }: Row): string | null =>
    sessions > 0 ? `${count} of ${sessions}` : null;
  return {
    title,
    hint: 'Sessions that made the mistake, of those in which it could be made',
    value: (row) => row[period].repeats / (row[period].sessions || 1),
    show,
    isFigure: true,
  };
}

function estimated(
  title: string,
  field: 'success' | 'wastedCalls' | 'tokens' | 'costUsd',
  format: (value: number) => string,
): Column<Comparison> {
  return { title, value: (row) => row[field]?.value, show: (row) => formatEstimate(row[field], format), isFigure: true };
}

const IMPACT: Column<Row>[] = [
  {
    title: 'Lesson',
    value: ({ text }) => text,
    show: ({ text, helps }) => (
      <>
        <Prose text={text} /> {helps === false && <span class="badge">not helping</span>}
      </>
    ),
  },
  { title: 'Delivered', value: ({ delivered }) => delivered, isFigure: true },
  repeats('Repeats before', 'before'),
  repeats('Repeats since', 'since'),
];

const COMPARISON: Column<Comparison>[] = [
  { title: 'Agent', value: ({ agent }) => agent },
  { title: 'Model', value: ({ model }) => model },
  { title: 'Sessions', value: ({ sessions }) => sessions, isFigure: true },
  estimated('Success', 'success', percent),
  estimated('Wasted calls', 'wastedCalls', oneDecimal),
  estimated('Tokens', 'tokens', (value) => `${Math.round(value / 1000)}k`),
  estimated('Cost', 'costUsd', (value) => `$${value.toFixed(2)}`),
];

export function AgentsPage(): VNode {
  return (
    <Await on={useData(() => api.agents())}>
      {({ agents, impact, comparison }) => (
        <>
          <Connect agents={agents} />
          <Section title="Did the repeats stop?" hint="These are observations: other things may have changed too.">
            <Table
              label="Impact"
              rows={impact.lessons}
              columns={IMPACT}
              first={8}
              empty="No lesson has been delivered yet. Come back after a few sessions with a connected agent."
            />
            <Experiment {...impact.experiment} />
          </Section>
          <Section
            title="Agents and models"
            hint="Means by session, with 95% intervals. They were given different tasks, so this is no ranking."
          >
            <Table label="Agents and models" rows={comparison} columns={COMPARISON} empty="No sessions yet." />
          </Section>
        </>
      )}
    </Await>
  );
}

function Experiment({ share, briefed, withheld, wastedCallsSaved }: ImpactReport['experiment']): VNode {
  if (share === 0 && withheld === 0)
    return (
      <p class="muted more">
        To test for a cause, set <code>nightshift.experimentShare</code>: that share of sessions, chosen at random, is told
        nothing.
      </p>
    );
  const result = formatEstimate(wastedCallsSaved, oneDecimal);
  return (
    <p class="more">
      <strong>Experiment:</strong> {briefed} briefed and {withheld} withheld sessions.{' '}
      {result ? `Wasted calls saved a session: ${result}.` : 'Too few to compare yet.'}
    </p>
  );
}
