// Map.groupBy arrives with Node 21; the product runs on Node 20.
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) getOrAdd(groups, keyOf(item), () => []).push(item);
  return groups;
}

export function getOrAdd<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}

/** Remembers what `work` gave for up to `size` texts, and then starts afresh. */
export function memoised<Result>(size: number, work: (text: string) => Result): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    if (known.size >= size && !known.has(text)) known.clear();
    return getOrAdd(known, text, () => work(text));
  };
}

export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function sumBy<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += valueOf(item);
  return total;
}

/** Distinct values with their counts, most frequent first; ties keep the order of first appearance. */
export function tally<Value>(values: Iterable<Value | undefined>): [Value, number][] {
  const counts = new Map<Value, number>();
  for (const value of values) if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export function mostCommon<Value>(values: Iterable<Value | undefined>): Value | undefined {
  return tally(values)[0]?.[0];
}

/** Orders by code unit, so that results do not depend on the machine's locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
