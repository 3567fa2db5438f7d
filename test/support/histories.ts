/** A seeded generator of numbers from 0 to 1 (Park-Miller, warmed up so that near seeds part at once). */
export function seeded(seed) {
  let state = (Math.imul(seed + 1, 0x9e3779b1) >>> 1) % 2147483646 || 1;
  const next = () => (state = (state * 48271) % 2147483647) / 2147483647;
  for (let turn = 0; turn < 5; turn++) next();
  return next;
}

export const pick = (random, items) => items[Math.floor(random() * items.length)];

export function shuffled(random, items) {
  return items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

export const hour = (index) => new Date(Date.UTC(2026, 0, 1) + index * 3600_000).toISOString();

export const WRONG_TEST = { run: 'npm test', exit: 1, output: 'npm error Missing script: "test"' };
export const RIGHT_TEST = { run: 'npm run test:unit', output: '12 passed' };
export const WRONG_TEST_LESSON = '`npm test` fails here: there is no such script. Use `npm run test:unit` instead.';

/** `count` sessions, an hour apart, that each make the same turns after a request and an edit. */
export function repeating(turns, count = 3, first = 0) {
  return Array.from({ length: count }, (_, offset) => ({
    id: `session-${first + offset}`,
    at: hour(first + offset),
    turns: [{ say: 'Fix the bug in the cart total' }, { read: 'src/cart.ts' }, { edit: 'src/cart.ts' }, ...turns],
  }));
}

const TOPICS = ['cart', 'orders', 'invoice', 'search', 'login', 'shipping'];

/** A project's worth of varied sessions, with three mistakes that keep coming back. */
export function workHistory(count, { seed = 1, first = 0 } = {}) {
  const random = seeded(seed);
  return Array.from({ length: count }, (_, offset) => {
    const topic = pick(random, TOPICS);
    const file = `src/${topic}.ts`;
    const maybe = (chance, ...turns) => (random() < chance ? turns : []);
    const turns = [
      { say: `${pick(random, ['Fix the bug in', 'Add a test for', 'Refactor'])} the ${topic} handler` },
      ...maybe(0.5, { grep: topic, output: file }),
      ...maybe(0.3, { read: 'src/config.js', error: 'File does not exist.' }, { read: 'src/config.ts' }),
      { read: file, output: 'export const value = 1;\n'.repeat(80) },
      { edit: file },
      ...maybe(0.5, { read: file }),
      ...maybe(
        0.3,
        { run: 'python tools/gen.py', exit: 127, output: 'bash: python: command not found' },
        { run: 'python3 tools/gen.py' },
      ),
      ...maybe(0.6, WRONG_TEST),
      random() < 0.8 ? RIGHT_TEST : { ...RIGHT_TEST, exit: 1, output: '1 failed' },
    ];
    return { id: `session-${first + offset}`, at: hour(first + offset), turns };
  });
}

/** Interchange entries in which Edit→Read→Bash succeeds at `rates[0]`, and sessions without it at `rates[1]`. */
export function plantedHistory(count, { seed = 1, rates = [0.89, 0.54] } = {}) {
  const random = seeded(seed);
  return Array.from({ length: count }, (_, index) => {
    const noise = () => Array.from({ length: 3 }, () => pick(random, ['Read', 'Grep', 'Glob', 'Bash', 'Write']));
    const hasChain = random() < 0.5;
    const middle = hasChain
      ? ['Edit', 'Read', 'Bash']
      : pick(random, [
          ['Read', 'Edit', 'Bash'],
          ['Edit', 'Edit', 'Bash'],
          ['Edit', 'Bash', 'Read'],
          ['Edit', 'Read', 'Grep'],
        ]);
    const outcome = random() < rates[hasChain ? 0 : 1] ? 'success' : 'failed';
    const toolChain = [...noise(), ...middle, ...noise()];
    return { sessionId: `planted-${index}`, domain: 'code-development', toolChain, outcome, timestamp: hour(index) };
  });
}

/** Knowledge-base entries of made-up words, whose frequencies fall off as those of real words do. */
export function generatedEntries(count, seed = 1) {
  const random = seeded(seed);
  const syllables = 'ba co de fi ga hu jo ki la mo ne pa qui ro su ta vi wo xe zu'.split(' ');
  const words = Array.from({ length: 20_000 }, () => [0, 0, 0].map(() => pick(random, syllables)).join(''));
  const word = () => words[Math.floor(words.length ** random()) - 1];
  return Array.from({ length: count }, (_, index) => ({ id: `gen-${index}`, text: Array.from({ length: 12 }, word).join(' ') }));
}
