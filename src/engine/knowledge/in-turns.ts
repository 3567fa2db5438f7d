import { setImmediate as yieldToEvents } from 'node:timers/promises';

const ITEMS_A_TURN = 2000;

/** `map` for a whole knowledge base, during which the process still answers. */
export async function mapInTurns<Item, Result>(items: Item[], convert: (item: Item) => Result): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(convert(item)) % ITEMS_A_TURN === 0) await yieldToEvents();
  return results;
}
