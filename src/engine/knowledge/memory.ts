/** An idle process never collects garbage, so the memory of a dropped index would stay with it. */
export function giveBackMemory(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc');
  (process.getBuiltinModule('node:vm').runInNewContext('gc') as () => void)();
}
