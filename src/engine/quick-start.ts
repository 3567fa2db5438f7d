import { readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { Script } from 'node:vm';
import { CodeCache } from '../storage/code-cache';

// A longer run gains nothing that shows, and should not wait for the cache to be written.
const QUICK_SECONDS = 0.3;
// Only the functions that have run are kept, so now and then those of other events and commands are added.
const RENEWED_SHARE = 1 / 16;

type Part = { script: Script; module: { exports: unknown } };

/**
 * Runs one of our bundles, and the parts that it asks for, from compiled code. Compiling is most of a hook's time,
 * and Node has a cache of its own only from version 22.
 */
export function startQuickly(program: string): void {
  const cache = new CodeCache(program);
  const loaded = new Map<string, Part>();

  function load(name: string): unknown {
    if (!name.startsWith('./')) return process.getBuiltinModule(name);
    const known = loaded.get(name);
    if (known) return known.module.exports;
    const filename = __dirname + sep + name.slice(2);
    const source = `(function (module, exports, require, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
    const part = { script: new Script(source, { filename, cachedData: cache.parts.get(name) }), module: { exports: {} } };
    loaded.set(name, part);
    (part.script.runInThisContext() as (...given: unknown[]) => void)(
      part.module,
      part.module.exports,
      load,
      filename,
      __dirname,
    );
    return part.module.exports;
  }

  process.on('exit', () => {
    const isWhole = [...loaded.values()].every(({ script }) => script.cachedDataRejected === false);
    if (process.uptime() > QUICK_SECONDS || (isWhole && Math.random() > RENEWED_SHARE)) return;
    for (const [name, { script }] of loaded) cache.parts.set(name, script.createCachedData());
    cache.save();
  });
  load(`./${program}.js`);
}
