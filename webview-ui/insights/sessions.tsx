import type { VNode } from 'preact';
import type { SessionQuery, SessionRow } from '../../src/protocol/views';
import { counted, FLAG_BELOW, type Outcome } from '../../src/protocol/vocabulary';
import { api, navigate, useData, useKept } from '../shared/host';
import { Await, day, Icon, Toggle } from '../shared/parts';
import { Table, type Column } from './table';

const OUTCOME_ICONS: Record<Outcome, string> = {
  success: 'pass',
  partial: 'circle-large-outline',
  failed: 'error',
  unknown: 'question',
};

const COLUMNS: Column<SessionRow>[] = [
  {
    title: 'Request',
    value: ({ title }) => title,
    show: ({ sessionId, title }) => (
      <button class="link request" onClick={() => navigate({ page: 'sessions', sessionId })}>
        {title || sessionId}
      </button>
    ),
  },
  {
    title: 'Started',
    value: ({ timestamp }) => timestamp,
    show: ({ timestamp }) => <span class="nowrap">{day(timestamp, true)}</span>,
  },
  { title: 'Agent', value: ({ agent }) => agent },
  {
    title: 'Outcome',
    value: ({ outcome }) => outcome,
    show: ({ outcome }) => (
      <span class={`nowrap outcome ${outcome}`}>
        <Icon name={OUTCOME_ICONS[outcome]} /> {outcome}
      </span>
    ),
  },
  { title: 'Calls', value: ({ turns }) => turns, isFigure: true },
  { title: 'Failed', value: ({ failures }) => failures, isFigure: true },
  {
    title: 'Score',
    value: ({ score }) => score,
    show: ({ score }) =>
      score !== null && score < FLAG_BELOW ? (
        <strong title="Flagged">
          <Icon name="flag" /> {score}
        </strong>
      ) : (
        score
      ),
    isFigure: true,
  },
];

export function SessionsPage(): VNode {
  const [query, setQuery] = useKept<SessionQuery>('sessions', {});
  const sessions = useData(() => api.sessions(query), [query]);
  return (
    <>
      <div class="filters" role="search">
        <input
          type="search"
          aria-label="Filter the sessions"
          placeholder="Filter by request, agent, outcome or domain"
          value={query.text ?? ''}
          onInput={({ currentTarget }) => setQuery({ ...query, text: currentTarget.value, pages: 1 })}
        />
        <Toggle checked={query.onlyFlagged ?? false} onChange={(onlyFlagged) => setQuery({ ...query, onlyFlagged })}>
          Flagged only
        </Toggle>
      </div>
      <Await on={sessions}>
        {({ rows, total }) => (
          <>
            <p class="muted count" role="status">
              {rows.length < total && `The latest ${rows.length} of `}
              {counted(total, 'session')}
            </p>
            <Table
              label="Sessions"
              rows={rows}
              columns={COLUMNS}
              empty={
                query.text || query.onlyFlagged
                  ? 'No session matches.'
                  : 'Sessions appear here once agents have worked in this folder.'
              }
            />
            {rows.length < total && (
              <button class="link more" onClick={() => setQuery({ ...query, pages: (query.pages ?? 1) * 2 })}>
                Show more
              </button>
            )}
          </>
        )}
      </Await>
    </>
  );
}
