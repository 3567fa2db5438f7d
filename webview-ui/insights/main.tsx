import { render, type VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { PAGES, type Route } from '../../src/protocol/api';
import type { Status } from '../../src/protocol/views';
import { counted } from '../../src/protocol/vocabulary';
import { api, host, navigate, useData, useHostEvent, useKept } from '../shared/host';
import { Knowledge } from '../shared/knowledge';
import { Await, Failure, Icon, Notice, Prose } from '../shared/parts';
import { AgentsPage } from './agents';
import { FederationPage } from './federation';
import './insights.css';
import { OverviewPage } from './overview';
import { PatternsPage } from './patterns';
import { SessionPage } from './session';
import { SessionsPage } from './sessions';
import { TeamsPage } from './teams';

function App(): VNode {
  const [route, setRoute] = useKept<Route>('route', { page: 'overview' });
  const status = useData(() => api.status());
  useHostEvent<Route>('navigate', (next) => (setRoute(next), window.scrollTo(0, 0)));
  useEffect(() => void host.ready().then((opened) => opened && setRoute(opened)), []);
  return (
    <>
      <header class="top">
        <nav aria-label="Pages">
          {PAGES.map((page) => (
            <button aria-current={page === route.page ? 'page' : undefined} onClick={() => navigate({ page })}>
              {page}
            </button>
          ))}
        </nav>
        {status.data && (
          <button class="link" title="Switch project" onClick={() => void host.command('switchProject')}>
            <Icon name="root-folder" /> {status.data.name}
          </button>
        )}
      </header>
      <main>
        <Await on={status}>
          {(current) => (
            <>
              <Notices status={current} />
              <Page key={current.name} route={route} status={current} />
            </>
          )}
        </Await>
      </main>
    </>
  );
}

function Page({ route, status }: { route: Route; status: Status }): VNode {
  if (route.sessionId) return <SessionPage key={route.sessionId} sessionId={route.sessionId} step={route.step} />;
  const Shown = {
    overview: OverviewPage,
    knowledge: Knowledge,
    patterns: PatternsPage,
    sessions: SessionsPage,
    agents: AgentsPage,
    teams: TeamsPage,
    federation: FederationPage,
  }[route.page];
  return <Shown status={status} />;
}

function Notices({ status: { store, error, formatWarning, live, pendingTeamLessons } }: { status: Status }): VNode {
  return (
    <>
      <Failure error={error} />
      {store === 'foreign' && (
        <Notice icon="shield">
          <p>This project's .nightshift folder was not created on this machine, so nothing in it is used or reaches an agent.</p>
          <button onClick={() => void host.command('approveStore')}>Approve it…</button>
        </Notice>
      )}
      {formatWarning && <Notice icon="warning">{formatWarning}</Notice>}
      {live?.stuck && (
        <Notice icon="warning">
          The running session may be stuck: <Prose text={live.stuck} />
        </Notice>
      )}
      {pendingTeamLessons > 0 && (
        <Notice>
          <button class="link" onClick={() => navigate({ page: 'federation' })}>
            {counted(pendingTeamLessons, 'team lesson')} to review
          </button>
        </Notice>
      )}
    </>
  );
}

render(<App />, document.body);
