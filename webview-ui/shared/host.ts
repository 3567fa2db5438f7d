import { createBirpc } from 'birpc';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clientOf, type HostCalls, type Route, type ViewApi, type ViewEvents } from '../../src/protocol/api';

declare function acquireVsCodeApi(): { postMessage(message: unknown): void; getState(): unknown; setState(state: unknown): void };

const editor = acquireVsCodeApi();
const events = new EventTarget();

export const host = createBirpc<HostCalls, ViewEvents>(
  { refresh: () => void events.dispatchEvent(new Event('refresh')), navigate: (route) => navigate(route) },
  {
    post: (message) => editor.postMessage(message),
    on: (receive) => window.addEventListener('message', ({ data }) => data?.t && receive(data)),
    timeout: 300_000,
  },
);

export const api = clientOf<ViewApi>((method, args) => host.call(method, args));

export function navigate(route: Route): void {
  events.dispatchEvent(new CustomEvent('navigate', { detail: route }));
}

export function useHostEvent<Detail>(name: 'refresh' | 'navigate', handle: (detail: Detail) => void): void {
  const latest = useRef(handle);
  latest.current = handle;
  useEffect(() => {
    const listener = (event: Event): void => latest.current((event as CustomEvent<Detail>).detail);
    events.addEventListener(name, listener);
    return () => events.removeEventListener(name, listener);
  }, [name]);
}

export interface Loaded<Data> {
  data?: Data;
  error?: string;
  reload(): void;
}

/** Loads data, and again whenever the project or a dependency changes. The old data stays until the new has come. */
export function useData<Data>(load: () => Promise<Data>, dependencies: unknown[] = []): Loaded<Data> {
  const [state, setState] = useState<Omit<Loaded<Data>, 'reload'>>({});
  const turn = useRef(0);
  const reload = (): void => {
    const own = ++turn.current;
    load().then(
      (data) => own === turn.current && setState({ data }),
      (error: Error) => own === turn.current && setState({ error: error.message }),
    );
  };
  useLayoutEffect(reload, dependencies);
  useHostEvent('refresh', reload);
  return { ...state, reload };
}

/** State that survives the editor destroying a hidden page. */
export function useKept<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const kept = (): Record<string, Value> => (editor.getState() ?? {}) as Record<string, Value>;
  const [value, setValue] = useState(() => kept()[key] ?? initial);
  const keep = (next: Value): void => {
    editor.setState({ ...kept(), [key]: next });
    setValue(next);
  };
  return [value, keep];
}

/** Runs a change, and holds the message if it fails. */
export function useAction(): [error: string | undefined, run: (change: Promise<unknown>) => void] {
  const [error, setError] = useState<string>();
  return [
    error,
    (change) =>
      void change.then(
        () => setError(undefined),
        (failure: Error) => setError(failure.message),
      ),
  ];
}
