const TASKS = ['Add paging to the orders list', 'Fix the rounding of totals', 'Rename the cart helper', 'Validate postal codes'];

/** A made-up history in the interchange format, for a first look where no agent has worked yet. */
export function sampleHistory() {
  return Array.from({ length: 24 }, (_, index) => {
    const file = `src/${['orders', 'totals', 'cart', 'address'][index % 4]}.ts`;
    const run = (input, output, exitCode = 0) => ({ tool: 'Bash', input, output, exitCode, isError: exitCode !== 0 });
    const steps = [
      ...(index % 3 === 0 ? [{ tool: 'Grep', input: 'export function' }] : []),
      { tool: 'Read', input: file },
      { tool: 'Edit', input: file },
      ...(index % 2 === 0 ? [{ tool: 'Read', input: file }] : []),
      ...(index % 3 === 1 ? [run('npm test', 'npm error Missing script: "test"', 1)] : []),
      index % 5 === 3 ? run('npm run check', '1 failed', 1) : run('npm run check', '12 passed'),
    ];
    return {
      sessionId: `sample-${index + 1}`,
      agent: 'sample',
      prompt: TASKS[index % 4],
      outcome: index % 5 === 3 ? 'partial' : 'success',
      timestamp: new Date(Date.UTC(2026, 0, 1 + index)).toISOString(),
      toolChain: steps.map(({ tool }) => tool),
      steps,
    };
  });
}
