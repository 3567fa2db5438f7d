import type { VNode } from 'preact';
import type { Overview, Status } from '../../src/protocol/views';
import { ARROWS, counted, percent } from '../../src/protocol/vocabulary';
import { EntryList } from '../shared/entry-card';
import { api, host, navigate, useData } from '../shared/host';
import { Await, Icon, Prose, Section } from '../shared/parts';
import { Chart, shortDay, smoothed } from './chart';
import { ScoreCard } from './score-card';

export function OverviewPage({ status }: { status: Status }): VNode {
  return (
    <Await on={useData(() => api.overview())}>
      {(overview) => (overview.summary.sessions > 0 ? <Filled {...overview} /> : <Welcome status={status} />)}
    </Await>
  );
}

function Welcome({ status: { busy, store } }: { status: Status }): VNode | null {
  if (store === 'foreign') return null;
  if (busy)
    return (
      <h1>
        <Icon name="sync codicon-modifier-spin" /> {busy}…
      </h1>
    );
  return (
    <div class="empty">
      <h1>No agent sessions here yet</h1>
      <p>
        Work in this folder with Claude Code, Codex, Copilot, Gemini CLI, Cursor, Cline, Roo Code, OpenCode or Aider. Sessions
        appear by themselves, and a mistake becomes a lesson once a second session repeats it.
      </p>
      <div class="row">
        <button onClick={() => navigate({ page: 'agents' })}>Connect agents…</button>
        <button class="secondary" onClick={() => void host.command('doctor')}>
          Show where NightShift looked
        </button>
      </div>
    </div>
  );
}

function Filled({ summary, mistakes, proposals, commands, sessions, isConnected }: Overview): VNode {
  const { latest, repeatedCalls, calls, trend, average } = summary;
  const labels = sessions.map(({ timestamp }) => shortDay(timestamp));
  const scores = sessions.map(({ score }) => score);
  const open = (index: number): void => navigate({ page: 'sessions', sessionId: sessions[index]?.sessionId });
  return (
    <>
      <div class="headline">
        <div>
          <h1>
            {counted(summary.sessions, 'session')} read, {counted(repeatedCalls, 'call')} spent on repeated mistakes
          </h1>
          <p class="muted">
            That is {percent(calls > 0 ? repeatedCalls / calls : 0)} of {counted(calls, 'tool call')}
            {sessions.length < summary.sessions && ` in the latest ${sessions.length} sessions`}.
          </p>
        </div>
        <button class={isConnected ? 'secondary' : ''} onClick={() => navigate({ page: 'agents' })}>
          {isConnected ? 'See whether it helps' : 'Tell my agents…'}
        </button>
      </div>
      <div class="columns">
        <div>
          <Section title="What your agents keep getting wrong">
            <EntryList entries={mistakes} />
            {mistakes.length === 0 ? (
              <p class="muted none">Nothing so far. A mistake becomes a lesson when a second session repeats it.</p>
            ) : (
              <button class="link more" onClick={() => navigate({ page: 'knowledge' })}>
                Search all lessons
              </button>
            )}
          </Section>
          {proposals.length > 0 && (
            <Section title="Waiting for your approval">
              <EntryList entries={proposals} />
            </Section>
          )}
          <Section title="Commands that work here">
            <ul class="commands">
              {commands.map(({ text, sessions: passes = 0 }) => (
                <li>
                  <span>
                    <Prose text={text} />
                  </span>
                  <span class="muted figure">passed in {counted(passes, 'session')}</span>
                </li>
              ))}
            </ul>
            {commands.length === 0 && <p class="muted none">No check has passed in two sessions yet.</p>}
          </Section>
        </div>
        <div>
          {latest && (
            <Section title="Latest session" hint="The score describes how the agent worked. It does not forecast success.">
              <ScoreCard score={latest.score} arrow={ARROWS[trend]} />
            </Section>
          )}
          {sessions.length > 1 && (
            <>
              <Section title="Score over time">
                <Chart
                  summary={`Score of each session. The recent average is ${average}, and the trend is ${trend}.`}
                  labels={labels}
                  top={100}
                  onPick={open}
                  series={[
                    { label: 'Session', values: scores, colour: 'purple', shape: 'dots' },
                    { label: 'Average of 10', values: smoothed(scores), colour: 'blue', shape: 'line' },
                  ]}
                />
              </Section>
              <Section title="Repeated mistakes over time">
                <Chart
                  summary={`Calls lost to repeated mistakes in each session, ${repeatedCalls} in all.`}
                  labels={labels}
                  onPick={open}
                  series={[
                    { label: 'Wasted calls', values: sessions.map(({ repeated }) => repeated), colour: 'red', shape: 'bars' },
                  ]}
                />
              </Section>
            </>
          )}
        </div>
      </div>
    </>
  );
}
