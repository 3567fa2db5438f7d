/**
 * With every core reading, Node 20's optimising compiler takes a quarter of a short job and never pays it back.
 * The flag holds for the whole process, and no thread that starts while it is set can use Node's code cache.
 */
export function allowOptimising(isAllowed: boolean): void {
  if (process.versions.node.startsWith('20.'))
    process.getBuiltinModule('node:v8').setFlagsFromString(isAllowed ? '--opt' : '--no-opt');
}
