import type { ComponentChildren, VNode } from 'preact';
import { host, type Loaded } from './host';

export function Icon({ name }: { name: string }): VNode {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function IconButton({ icon, label, onClick }: { icon: string; label: string; onClick: () => void }): VNode {
  return (
    <button class="icon-button" title={label} aria-label={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export function Section({ title, hint, children }: { title: string; hint?: string; children: ComponentChildren }): VNode {
  return (
    <section>
      <h2>{title}</h2>
      {hint && <p class="muted hint">{hint}</p>}
      {children}
    </section>
  );
}

export function Notice({ icon = 'info', children }: { icon?: string; children: ComponentChildren }): VNode {
  return (
    <div class={`notice ${icon}`} role={icon === 'error' ? 'alert' : 'status'}>
      <Icon name={icon} />
      <div>{children}</div>
    </div>
  );
}

export function Failure({ error }: { error?: string }): VNode | null {
  return error ? <Notice icon="error">{error}</Notice> : null;
}

/** The loading and error states that every view shares. */
export function Await<Data>({
  on: { data, error, reload },
  children,
}: {
  on: Loaded<Data>;
  children: (data: Data) => ComponentChildren;
}): VNode {
  if (!error) return data === undefined ? <p class="muted loading">Loading…</p> : <>{children(data)}</>;
  return (
    <Notice icon="error">
      <p>{error}</p>
      <div class="row">
        <button class="secondary" onClick={reload}>
          Try again
        </button>
        <button class="link" onClick={() => void host.command('showLog')}>
          Show the log
        </button>
      </div>
    </Notice>
  );
}

/** Stored text, with its `code` set off and matches marked. It only ever becomes text nodes. */
export function Prose({ text, marks = [] }: { text: string; marks?: [number, number][] }): VNode {
  const marked = (from: number, to: number): ComponentChildren[] => {
    const inside = marks.filter(([start, end]) => start >= from && end <= to);
    const pieces = inside.flatMap(([start, end], at) => [
      text.slice(inside[at - 1]?.[1] ?? from, start),
      <mark>{text.slice(start, end)}</mark>,
    ]);
    return [...pieces, text.slice(inside.at(-1)?.[1] ?? from, to)];
  };
  const spans = [...text.matchAll(/`[^`\n]+`|[^`]+|`/g)];
  return (
    <>
      {spans.map(({ 0: span, index }) =>
        span.length > 2 && span.startsWith('`') ? (
          <code>{marked(index + 1, index + span.length - 1)}</code>
        ) : (
          marked(index, index + span.length)
        ),
      )}
    </>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value | undefined;
  options: readonly Value[];
  /** The text for choosing none. */
  any?: string;
  onChange: (value: Value | undefined) => void;
}

export function Choice<Value extends string>({ label, value, options, any, onChange }: ChoiceProps<Value>): VNode {
  return (
    <select
      aria-label={label}
      title={label}
      value={value ?? ''}
      onChange={({ currentTarget }) => onChange(options.find((option) => option === currentTarget.value))}
    >
      {any && <option value="">{any}</option>}
      {options.map((option) => (
        <option value={option}>{option}</option>
      ))}
    </select>
  );
}

export function Toggle({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}): VNode {
  return (
    <label class="toggle">
      <input type="checkbox" checked={checked} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {children}
    </label>
  );
}

export function day(timestamp: string, withTime = false): string {
  return new Date(timestamp).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: withTime ? 'short' : undefined });
}
