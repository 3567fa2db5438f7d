import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homesOf } from './home';
import type * as Replacing from './replace-file';

/** V8's compiled form of a program's parts, by name: a line of JSON that lists their sizes, and then their bytes. */
export class CodeCache {
  readonly parts = new Map<string, Buffer>();
  private readonly path: string;
  // V8 checks only the length of a source, so the cache names the very file that it was made beside.
  private readonly build: string;

  constructor(program: string) {
    const { ino, ctimeMs } = statSync(__filename);
    this.build = `${process.version} ${ino} ${ctimeMs}`;
    this.path = join(homesOf(process.env).globalRoot, 'cache', `${program}.bin`);
    try {
      const bytes = readFileSync(this.path);
      let at = bytes.indexOf('\n') + 1;
      const { build, sizes } = JSON.parse(bytes.toString('utf8', 0, at)) as { build: string; sizes: [string, number][] };
      if (build === this.build) for (const [name, size] of sizes) this.parts.set(name, bytes.subarray(at, (at += size)));
    } catch {
      // Without it, the program only starts more slowly.
    }
  }

  /** It is no reason to create the global tier. */
  save(): void {
    const folder = dirname(this.path);
    if (!existsSync(dirname(folder))) return;
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most runs save nothing, and at exit it is too late for `import()`.
    const { removeLeftovers, replaceFile } = require('./replace-file') as typeof Replacing;
    const sizes = [...this.parts].map(([name, { length }]) => [name, length]);
    const header = Buffer.from(`${JSON.stringify({ build: this.build, sizes })}\n`);
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      removeLeftovers(folder);
      replaceFile(this.path, Buffer.concat([header, ...this.parts.values()]), { flush: true });
    } catch {
      // A full or read-only disk must not fail a command that has done its work.
    }
  }
}
