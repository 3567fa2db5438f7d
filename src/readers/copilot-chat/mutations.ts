import type { Reading } from '../reading';
import type { ChatState } from './records';

interface Mutation {
  kind?: number;
  k?: (string | number)[];
  v?: unknown;
  i?: number;
}

type Container = Record<string | number, unknown>;

const [WHOLE, SET, PUSH, DELETE] = [0, 1, 2, 3];

/** Replays VS Code's log of changes to a chat, giving the state that the older `.json` format held whole. */
export function replayMutations(reading: Reading): ChatState {
  let state: unknown = {};
  reading.eachRecord<Mutation>(({ kind, k: path = [], v: value, i: keep }) => {
    if (kind === WHOLE) state = value ?? {};
    else if (kind === SET || kind === PUSH || kind === DELETE) {
      const parent = path.slice(0, -1).reduce((node, key) => child(node as Container, key), state) as Container;
      const key = path.at(-1) ?? '';
      const current = child(parent, key);
      if (kind !== PUSH) parent[key] = kind === SET ? value : undefined;
      else parent[key] = ((current ?? []) as unknown[]).slice(0, keep).concat(value ?? []);
    } else reading.unknown(kind === undefined ? undefined : `kind-${kind}`);
  });
  return state as ChatState;
}

/** The path comes from an untrusted file: it must reach neither a prototype nor a far-off array index. */
function child(node: Container, key: string | number): unknown {
  const isOutOfRange = Array.isArray(node) && !(Number(key) <= node.length);
  if (key === '__proto__' || isOutOfRange) throw new RangeError('invalid path');
  return Object.hasOwn(node, key) ? node[key] : undefined;
}
