/** An idle process may never collect its garbage, and would keep the memory of a dropped index. */
export function giveBackMemory(): void {
  process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc');
  (process.getBuiltinModule('node:vm').runInNewContext('gc') as () => void)();
}
