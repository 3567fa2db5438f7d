// Packs the built extension. Arguments: platforms such as linux-x64, "universal" or "all"; with none, this machine's.
import { cpSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import manifest from '../package.json' with { type: 'json' };
import { copyLanceDb, copyOnnxRuntime, TARGETS } from './native.mjs';

const KNOWN = [...Object.keys(TARGETS), 'universal'];
const NATIVE = /^dist[\\/](?:node_modules|lancedb\.js|transformers\.js)/;
const own = `${process.platform}-${process.arch}`;
const asked = process.argv.slice(2).flatMap((target) => (target === 'all' ? KNOWN : target));

for (const target of asked.length > 0 ? asked : [KNOWN.includes(own) ? own : 'universal']) {
  if (!KNOWN.includes(target)) throw new Error(`There is no package for ${target}. Choose from: ${KNOWN.join(', ')}, all.`);
  const isNative = target !== 'universal';
  const [stage, file] = [join('.cache', 'stage'), `${manifest.name}-${manifest.version}-${target}.vsix`];
  rmSync(stage, { recursive: true, force: true });
  for (const part of ['.vscodeignore', 'README.md', 'CHANGELOG.md', 'LICENSE', 'media', 'dist']) {
    const filter = (path) => !NATIVE.test(path) || (isNative && path.endsWith('.js'));
    cpSync(part, join(stage, part), { recursive: true, filter });
  }
  // vsce refuses a manifest that lists npm's files beside a .vscodeignore.
  writeFileSync(join(stage, 'package.json'), JSON.stringify({ ...manifest, files: undefined }));
  if (isNative) for (const copy of [copyOnnxRuntime, copyLanceDb]) copy(join(stage, 'dist'), target);
  await quietly(() =>
    createVSIX({
      cwd: resolve(stage),
      packagePath: resolve(file),
      target: isNative ? target : undefined,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    }),
  );
  rmSync(stage, { recursive: true });
  const megabytes = statSync(file).size / 1e6;
  if (megabytes > (isNative ? 110 : 5))
    throw new Error(`${file} has grown to ${Math.round(megabytes)} MB, which is over its limit.`);
  console.log(`Packed ${file} (${megabytes.toFixed(1)} MB). Install it with:\n  code --install-extension ${file}`);
}

/** vsce prints every file that it packs. */
async function quietly(work) {
  const { log, warn } = console;
  console.log = console.warn = () => undefined;
  await work().finally(() => Object.assign(console, { log, warn }));
}
