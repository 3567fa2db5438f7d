import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AgentState, PriorsPlace, Wish } from '../../src/protocol/reports';
import { counted } from '../../src/protocol/vocabulary';
import { api, useAction, useData } from '../shared/host';
import { Await, Failure, Notice, Section, Toggle } from '../shared/parts';

const PLACES: Record<PriorsPlace, string> = {
  personal: 'Just for me, through git-ignored hooks',
  shared: "For the team, in the project's CLAUDE.md or AGENTS.md",
};

/** Choose agents, see the exact change, apply it. Unticking an agent disconnects it. */
export function Connect({ agents }: { agents: AgentState[] }): VNode {
  const connected = agents.filter((agent) => agent.connected);
  const [chosen, setChosen] = useState(() =>
    (connected.length > 0 ? connected : agents.filter(({ detected }) => detected)).map(({ agent }) => agent),
  );
  const [place, setPlace] = useState<PriorsPlace>(connected[0]?.connected ?? 'personal');
  const [error, run] = useAction();
  const wish: Wish = Object.fromEntries(agents.map(({ agent }) => [agent, chosen.includes(agent) ? place : null]));
  const preview = useData(() => api.previewConnection(wish), [JSON.stringify(wish)]);
  const verb = connected.length === 0 ? 'Connect' : chosen.length === 0 ? 'Disconnect' : 'Apply';
  return (
    <Section
      title="Connect agents"
      hint="Connected agents get the lessons when a session starts, and the known fix when something fails."
    >
      <fieldset class="row">
        <legend>Agents</legend>
        {agents.map(({ agent, label, detected, connected: isConnected }) => (
          <Toggle
            checked={chosen.includes(agent)}
            onChange={(isOn) => setChosen(isOn ? [...chosen, agent] : chosen.filter((other) => other !== agent))}
          >
            {label} {isConnected ? <span class="badge">connected</span> : detected && <span class="muted">(found)</span>}
          </Toggle>
        ))}
      </fieldset>
      <fieldset class="row">
        <legend>Priors</legend>
        {(Object.keys(PLACES) as PriorsPlace[]).map((option) => (
          <label class="toggle">
            <input type="radio" name="place" checked={place === option} onChange={() => setPlace(option)} />
            {PLACES[option]}
          </label>
        ))}
      </fieldset>
      <Await on={preview}>
        {({ files, tokens, priors, notes, id }) => (
          <>
            <div class="row apply">
              {files.length > 0 && <button onClick={() => run(api.applyConnection(wish, id))}>{verb}</button>}
              <span class="muted" role="status">
                {files.length > 0
                  ? `This changes ${counted(files.length, 'file')}, as shown below.`
                  : connected.length > 0
                    ? 'Connected. Untick an agent to undo it.'
                    : 'Choose an agent.'}
                {chosen.length > 0 && ` The priors add about ${tokens} tokens to each session.`}
              </span>
            </div>
            <Failure error={error} />
            {notes.map((note) => (
              <Notice>{note}</Notice>
            ))}
            {priors && (
              <details class="file">
                <summary>What agents are told</summary>
                <pre tabIndex={0}>{priors}</pre>
              </details>
            )}
            {files.map(({ path, diff }) => (
              <details class="file" open>
                <summary>{path}</summary>
                <Diff lines={diff.trimEnd().split('\n').slice(2)} />
              </details>
            ))}
          </>
        )}
      </Await>
    </Section>
  );
}

export function Diff({ lines }: { lines: string[] }): VNode {
  return (
    <pre class="diff" tabIndex={0}>
      {lines.map((line) => (
        <span class={line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : ''}>{line}</span>
      ))}
    </pre>
  );
}
