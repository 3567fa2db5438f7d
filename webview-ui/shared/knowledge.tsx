import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ViewQuery } from '../../src/protocol/views';
import { counted, KINDS, TIERS } from '../../src/protocol/vocabulary';
import { EntryList } from './entry-card';
import { api, host, useData, useKept } from './host';
import { Await, Choice, Toggle } from './parts';

/** Search as you type over both tiers. The sidebar and the panel show the same one. */
export function Knowledge(): VNode {
  const [query, setQuery] = useKept<ViewQuery>('query', { text: '' });
  const found = useData(() => api.knowledge(query), [query]);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focusBox = (): void => void (document.activeElement === document.body && box.current?.focus());
    if (document.hasFocus()) focusBox();
    window.addEventListener('focus', focusBox);
    return () => window.removeEventListener('focus', focusBox);
  }, []);

  /** The arrow keys move between the box and the entries; Escape goes back to the box. */
  function onKeyDown(event: KeyboardEvent): void {
    const stops = [box.current, ...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>('.entry')];
    const at = stops.indexOf(event.target as HTMLElement);
    const next = at < 0 ? undefined : stops[{ ArrowDown: at + 1, ArrowUp: at - 1, Escape: 0 }[event.key] ?? -1];
    if (next) event.preventDefault();
    next?.focus();
  }

  return (
    <div class="knowledge" onKeyDown={onKeyDown}>
      <div class="filters" role="search">
        <input
          ref={box}
          type="search"
          aria-label="Search the knowledge base"
          placeholder="Search lessons, errors, paths"
          value={query.text}
          onFocus={() => void api.expectSearch().catch(() => undefined)}
          onInput={({ currentTarget }) => setQuery({ ...query, text: currentTarget.value })}
        />
        <Choice
          label="Kind"
          any="Any kind"
          value={query.kind}
          options={KINDS}
          onChange={(kind) => setQuery({ ...query, kind })}
        />
        <Choice
          label="Tier"
          any="Both tiers"
          value={query.tier}
          options={TIERS}
          onChange={(tier) => setQuery({ ...query, tier })}
        />
        <Toggle checked={query.showEnded ?? false} onChange={(showEnded) => setQuery({ ...query, showEnded })}>
          Dismissed or retired
        </Toggle>
      </div>
      <Await on={found}>
        {({ entries, total, note }) => (
          <>
            <p class="muted count" role="status" title={note}>
              {entries.length < total || query.showEnded ? `${entries.length} shown` : counted(total, 'entry', 'entries')}
              {note && ' · keyword search only'}
            </p>
            <EntryList entries={entries} />
            {entries.length === 0 && (
              <div class="empty">
                <p>
                  {total === 0
                    ? 'Nothing here yet. A mistake becomes a lesson when a second session repeats it.'
                    : 'Nothing matches. Try other words, or clear the filters.'}
                </p>
                <button onClick={() => void host.command('addToKnowledgeBase', 'typed')}>Add a lesson</button>
              </div>
            )}
          </>
        )}
      </Await>
    </div>
  );
}
