import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { SessionView } from '../../src/protocol/views';
import { counted, DOMAINS, OUTCOMES, type Message, type Step } from '../../src/protocol/vocabulary';
import { EntryList } from '../shared/entry-card';
import { api, host, navigate, useAction, useData } from '../shared/host';
import { Await, Choice, day, Failure, Icon, Section } from '../shared/parts';
import { ScoreCard } from './score-card';

const STEPS_AT_ONCE = 400;
const SPEAKERS: Record<Message['kind'], string> = {
  prompt: 'You',
  plan: 'Approved plan',
  feedback: 'Your feedback',
  interrupt: 'You interrupted',
  undo: 'You undid the edits',
};

export function SessionPage({ sessionId, step }: { sessionId: string; step?: number }): VNode {
  return (
    <>
      <button class="link" onClick={() => navigate({ page: 'sessions' })}>
        <Icon name="arrow-left" /> All sessions
      </button>
      <Await on={useData(() => api.session(sessionId))}>{(view) => <Session view={view} wanted={step} />}</Await>
    </>
  );
}

function Session({ view: { trajectory, title, score, lessons }, wanted }: { view: SessionView; wanted?: number }): VNode {
  const { sessionId, agent, model, timestamp, outcome, domain, reason, messages, subagents, toolChain } = trajectory;
  const steps = trajectory.steps.length > 0 ? trajectory.steps : toolChain.map((tool): Step => ({ tool, input: '' }));
  const [error, run] = useAction();
  const [focused, setFocused] = useState(wanted);
  const [extra, setExtra] = useState(0);
  useEffect(() => setFocused(wanted), [wanted]);
  useEffect(() => document.getElementById(`step-${focused}`)?.scrollIntoView({ block: 'center' }), [focused]);
  const shown = Math.max(STEPS_AT_ONCE, (focused ?? 0) + 20) + extra;
  const saidBefore = (index: number): VNode[] =>
    messages.filter(({ step }) => step === index).map((message) => <Said message={message} />);
  return (
    <>
      <h1>{title || sessionId}</h1>
      <p class="muted">
        {[
          day(timestamp, true),
          agent,
          model,
          counted(steps.length, 'call'),
          subagents.length > 0 && counted(subagents.length, 'subagent'),
        ]
          .filter(Boolean)
          .join(' · ')}
      </p>
      <div class="columns">
        <div>
          <Section title="Outcome" hint={`${reason} If that is wrong, correct it here.`}>
            <div class="row">
              <Choice
                label="Outcome"
                value={outcome}
                options={OUTCOMES}
                onChange={(value) => run(api.correct(sessionId, { outcome: value }))}
              />
              <Choice
                label="Domain"
                value={domain}
                options={DOMAINS}
                onChange={(value) => run(api.correct(sessionId, { domain: value }))}
              />
              <button class="link" onClick={() => void host.command('forgetSession', sessionId)}>
                Forget this session…
              </button>
            </div>
            <Failure error={error} />
          </Section>
          {lessons.length > 0 && (
            <Section title="Known mistakes that it made">
              <EntryList entries={lessons} />
            </Section>
          )}
        </div>
        <Section title="Score">
          {score ? <ScoreCard score={score} /> : <p class="muted none">There is no evidence to score.</p>}
        </Section>
      </div>
      <Section title="Timeline">
        <div class="strip" aria-hidden="true">
          {steps.slice(0, 1000).map((step, index) => (
            <span
              class={step.isError ? 'failed' : step.tool}
              title={`${index + 1}. ${step.tool}`}
              onClick={() => setFocused(index)}
            />
          ))}
        </div>
        <p class="legend muted" aria-hidden="true">
          <span class="Read" /> look <span class="Edit" /> edit <span class="Bash" /> run <span class="failed" /> failed
        </p>
        <ol class="timeline">
          {steps
            .slice(0, shown)
            .flatMap((step, index) => [
              ...saidBefore(index),
              <StepRow step={step} index={index} isFocused={index === focused} />,
            ])}
          {steps.length <= shown && saidBefore(steps.length)}
        </ol>
        {steps.length > shown && (
          <button class="link more" onClick={() => setExtra(extra + STEPS_AT_ONCE)}>
            Show more steps
          </button>
        )}
      </Section>
    </>
  );
}

function Said({ message: { kind, text } }: { message: Message }): VNode {
  return (
    <li class="said">
      <strong>{SPEAKERS[kind]}</strong> <span>{text}</span>
    </li>
  );
}

function StepRow({
  step: { tool, name, input, output, isError, hidden, unsettled, unused },
  index,
  isFocused,
}: {
  step: Step;
  index: number;
  isFocused: boolean;
}): VNode {
  const note = isError
    ? hidden
      ? 'failed, with no error flag'
      : 'failed'
    : unused
      ? 'result unused'
      : unsettled === 'unseen'
        ? undefined
        : unsettled;
  const line = (
    <>
      <span class="muted figure">{index + 1}</span>
      <strong>{tool}</strong>
      <span class="input">{[name, input].filter(Boolean).join(': ')}</span>
      <span class={isError ? 'nowrap outcome failed' : 'nowrap muted'}>
        {isError && <Icon name="error" />} {note}
      </span>
    </>
  );
  return (
    <li id={`step-${index}`} class={isFocused ? 'step focused' : 'step'}>
      {output ? (
        <details open={isFocused}>
          <summary class="line">{line}</summary>
          <pre>{output}</pre>
        </details>
      ) : (
        <div class="line">{line}</div>
      )}
    </li>
  );
}
