import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { EntryView } from '../../src/protocol/views';
import { counted } from '../../src/protocol/vocabulary';
import { api, host, useAction } from './host';
import { day, Failure, Icon, IconButton, Prose } from './parts';

interface Command {
  key: string;
  icon: string;
  label: string;
  run: () => void;
}

/** One entry with its evidence and actions. When it has the focus, each action also has a key. */
function EntryCard({ entry }: { entry: EntryView }): VNode {
  const { id, text, marks, status, pinned, tier, origin, evidence, isClipped } = entry;
  const card = useRef<HTMLLIElement>(null);
  const [draft, setDraft] = useState<string>();
  const [showsEvidence, setShowsEvidence] = useState(false);
  const [error, run] = useAction();
  const isLive = status === 'active' || status === 'proposed';
  const approve = (): void => run(api.decide(id, 'approve'));
  const own: (Command | false)[] = [
    status === 'proposed' && { key: 'a', icon: 'check', label: 'Approve', run: approve },
    isLive && {
      key: 'p',
      icon: pinned ? 'pinned' : 'pin',
      label: pinned ? 'Unpin' : 'Pin',
      run: () => run(api.decide(id, pinned ? 'unpin' : 'pin')),
    },
    isLive && !isClipped && { key: 'e', icon: 'edit', label: 'Edit', run: () => setDraft(text) },
    isLive && tier === 'local' && { key: 'g', icon: 'globe', label: 'Promote to all projects', run: () => run(api.promote(id)) },
    isLive && { key: 's', icon: 'organization', label: 'Share with Team', run: () => void host.command('shareWithTeam', id) },
    isLive && { key: 'Delete', icon: 'close', label: 'Dismiss', run: () => run(api.decide(id, 'dismiss')) },
    !isLive && status !== 'retired' && { key: 'r', icon: 'discard', label: 'Restore', run: () => run(api.decide(id, 'restore')) },
  ];
  const commands = origin === 'team' ? [] : own.filter((command) => command !== false);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== card.current || event.ctrlKey || event.metaKey || event.altKey) return;
    const command =
      event.key === 'Enter' ? { run: () => setShowsEvidence(!showsEvidence) } : commands.find(({ key }) => key === event.key);
    if (command) event.preventDefault();
    command?.run();
  }

  function finishEditing(saved?: string): void {
    if (saved !== undefined && saved !== text) run(api.edit(id, saved));
    setDraft(undefined);
    card.current?.focus();
  }

  return (
    <li class="entry" ref={card} tabIndex={0} onKeyDown={onKeyDown}>
      {draft === undefined ? (
        <p class="entry-text">
          <Prose text={text} marks={marks} />
        </p>
      ) : (
        <Editor draft={draft} onInput={setDraft} onFinish={finishEditing} />
      )}
      <div class="entry-foot">
        <Facts entry={entry} />
        {evidence.length > 0 && (
          <button class="link" aria-expanded={showsEvidence} onClick={() => setShowsEvidence(!showsEvidence)}>
            Evidence
            <Icon name={showsEvidence ? 'chevron-up' : 'chevron-down'} />
          </button>
        )}
        {status === 'proposed' && (
          <button class="link" onClick={approve}>
            Approve
          </button>
        )}
        <span class="actions">
          {commands.map(({ key, icon, label, run: onClick }) => (
            <IconButton icon={icon} label={`${label} (${key.length > 1 ? key : key.toUpperCase()})`} onClick={onClick} />
          ))}
        </span>
      </div>
      {showsEvidence && (
        <ul class="evidence">
          {evidence.map(({ sessionId, step, at, note }) => (
            <li>
              <button class="link" onClick={() => void host.command('showInsights', { page: 'sessions', sessionId, step })}>
                {day(at)}, step {step + 1}
              </button>{' '}
              <span class="muted">{note}</span>
            </li>
          ))}
        </ul>
      )}
      <Failure error={error} />
    </li>
  );
}

function Facts({
  entry: { status, reason, pinned, kind, tier, origin, sessions, wastedCalls, lastSeen },
}: {
  entry: EntryView;
}): VNode {
  const facts = [
    sessions && counted(sessions, 'session'),
    lastSeen && `last ${day(lastSeen)}`,
    kind,
    origin === 'team' ? 'team' : tier,
    status !== 'active' && reason,
  ];
  return (
    <>
      {pinned && <span class="badge">pinned</span>}
      {status !== 'active' && <span class="badge">{status === 'proposed' ? 'unconfirmed' : status}</span>}
      {wastedCalls ? <strong>{counted(wastedCalls, 'wasted call')}</strong> : null}
      <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
    </>
  );
}

function Editor({
  draft,
  onInput,
  onFinish,
}: {
  draft: string;
  onInput: (text: string) => void;
  onFinish: (saved?: string) => void;
}): VNode {
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' && (event.key !== 'Enter' || event.shiftKey)) return;
    event.preventDefault();
    onFinish(event.key === 'Enter' ? draft : undefined);
  }
  const focusOnce = useRef((area: HTMLTextAreaElement | null) => area?.focus()).current;
  return (
    <div class="editor">
      <textarea
        aria-label="Text of the entry"
        rows={4}
        value={draft}
        ref={focusOnce}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="row">
        <button onClick={() => onFinish(draft)}>Save</button>
        <button class="secondary" onClick={() => onFinish()}>
          Cancel
        </button>
      </div>
    </div>
  );
}

export function EntryList({ entries }: { entries: EntryView[] }): VNode {
  return (
    <ul class="entries">
      {entries.map((entry) => (
        <EntryCard key={entry.tier + entry.id} entry={entry} />
      ))}
    </ul>
  );
}
