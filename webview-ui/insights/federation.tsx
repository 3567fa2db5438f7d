import type { VNode } from 'preact';
import type { GlobalItem, Incoming } from '../../src/protocol/reports';
import type { FederationView } from '../../src/protocol/views';
import { api, host, useAction, useData } from '../shared/host';
import { Await, Failure, Notice, Prose, Section } from '../shared/parts';
import { Diff } from './connect';
import { Table, type Column } from './table';

const PROJECTS: Column<FederationView['projects'][number]>[] = [
  { title: 'Project', value: ({ path }) => path, show: ({ path }) => <span title={path}>{path.split(/[\\/]/).at(-1)}</span> },
  { title: 'Contribution', value: ({ note }) => note },
  {
    title: 'Strongest chains',
    value: ({ chains }) => chains[0]?.text,
    show: ({ chains }) => chains.map(({ text, z }) => `${text} ${z > 0 ? '↑' : '↓'}`).join(', ') || null,
  },
];

export function FederationPage(): VNode {
  const [error, run] = useAction();
  const global: Column<GlobalItem>[] = [
    { title: 'Pattern or lesson', value: ({ text }) => text, show: ({ text }) => <Prose text={text} /> },
    { title: 'Why it is global', value: ({ reason, isDemoted }) => (isDemoted ? 'Demoted by you.' : reason) },
    {
      title: 'Action',
      value: ({ isDemoted }) => Number(isDemoted),
      show: ({ id, isDemoted }) => (
        <button class="link" onClick={() => run(isDemoted ? api.promote(id) : api.demote(id))}>
          {isDemoted ? 'Promote' : 'Demote'}
        </button>
      ),
    },
  ];
  const review = ({ ref, state, text, previous, warning }: Incoming): VNode => (
    <li class="incoming">
      {state === 'pending' ? (
        <Diff lines={[...(previous ? [`- ${previous}`] : []), `+ ${text}`]} />
      ) : (
        <p>
          <Prose text={text} />
        </p>
      )}
      {warning && <Notice icon="warning">{warning}</Notice>}
      <div class="row">
        <span class="badge">{state}</span>
        {state !== 'approved' && !warning && <button onClick={() => run(api.decideOnTeamLesson(ref, true))}>Approve</button>}
        {state !== 'rejected' && (
          <button class="secondary" onClick={() => run(api.decideOnTeamLesson(ref, false))}>
            Reject
          </button>
        )}
      </div>
    </li>
  );
  return (
    <Await on={useData(() => api.federation())}>
      {({ projects, patterns, lessons, team, skipped }) => (
        <>
          <Failure error={error} />
          <Section
            title="From your team"
            hint="Lessons that arrive through git reach no agent until you approve them, and need approval again when they change."
          >
            <ul>{team.toSorted((a, b) => Number(b.state === 'pending') - Number(a.state === 'pending')).map(review)}</ul>
            {skipped.map(({ path, reason }) => (
              <Notice icon="warning">
                {path} was skipped: {reason}.
              </Notice>
            ))}
            <button class="secondary" onClick={() => void host.command('shareWithTeam')}>
              Share a lesson…
            </button>
          </Section>
          <Section
            title="Global set"
            hint="What holds in three of your projects, and is contradicted in none, reaches them all. Paths never leave their project."
          >
            <Table
              label="Global set"
              rows={[...patterns, ...lessons]}
              columns={global}
              empty="Nothing is global yet. You can promote a lesson yourself with its globe button."
            />
          </Section>
          <Section title="Your projects">
            <Table
              label="Your projects"
              rows={projects}
              columns={PROJECTS}
              empty='None yet. "nightshift learn --all" offers every project in your logs.'
            />
          </Section>
        </>
      )}
    </Await>
  );
}
