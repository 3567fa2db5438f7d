import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { build, transform } from 'esbuild';
import { copyOnnxRuntime } from './scripts/native.mjs';
import { writeNotices } from './scripts/notices.mjs';

const minify = !process.env.NIGHTSHIFT_DEBUG_BUILD;
const common = { bundle: true, minify, outdir: 'dist', logLevel: 'warning', legalComments: 'none', metafile: true };
const node = { ...common, platform: 'node', target: 'node20', format: 'cjs', mainFields: ['module', 'main'] };

/** Replaces packages that only image models, hosted embeddings, browsers or external subcommands need. */
function leaveOut(filter, importers = /./) {
  return {
    name: 'leave-out',
    setup(bundler) {
      bundler.onResolve({ filter }, ({ path, importer }) => (importers.test(importer) ? { path, namespace: 'left-out' } : null));
      bundler.onLoad({ filter: /./, namespace: 'left-out' }, () => ({ contents: 'module.exports = () => {};' }));
    },
  };
}

/**
 * A command should compile only the code that it runs. esbuild splits only ES modules, and Node starts CommonJS
 * sooner, so the parts are converted afterwards.
 */
async function buildInParts(entryPoints, plugins = []) {
  const result = await build({
    ...node,
    entryPoints,
    plugins,
    format: 'esm',
    splitting: true,
    chunkNames: 'part-[hash]',
    write: false,
  });
  for (const { path, text } of result.outputFiles) {
    const { code } = await transform(text, { format: 'cjs', target: 'node20', minify, supported: { 'dynamic-import': false } });
    writeFileSync(path, code);
  }
  return result;
}

rmSync('dist', { recursive: true, force: true });
cpSync('node_modules/sql.js/dist/sql-wasm.wasm', 'dist/sql-wasm.wasm');
copyOnnxRuntime('dist', `${process.platform}-${process.arch}`);
const results = await Promise.all([
  build({
    ...node,
    entryPoints: {
      extension: 'src/extension.ts',
      worker: 'src/worker/main.ts',
      hook: 'src/hooks/main.ts',
      'session-end': 'src/hooks/session-end.ts',
      mcp: 'src/mcp/main.ts',
    },
    external: ['vscode'],
  }),
  buildInParts({ commands: 'src/cli/start.ts' }, [leaveOut(/^node:child_process$/, /node_modules.commander/)]),
  buildInParts({ 'reader-thread': 'src/engine/sessions/reader-thread.ts' }),
  build({ ...node, entryPoints: { cli: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({
    ...common,
    entryPoints: { insights: 'webview-ui/insights/main.tsx', search: 'webview-ui/search/main.tsx' },
    outdir: 'dist/webview',
    target: 'chrome120',
    loader: { '.ttf': 'file' },
  }),
  build({
    ...node,
    entryPoints: { lancedb: '@lancedb/lancedb' },
    external: ['@lancedb/lancedb-*', '*.node', '*.wasi.cjs'],
    plugins: [leaveOut(/^(openai|@huggingface\/transformers)$/)],
  }),
  build({
    ...node,
    entryPoints: { transformers: '@huggingface/transformers' },
    external: ['onnxruntime-node', 'onnxruntime-common'],
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: "const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
    plugins: [leaveOut(/^sharp$/)],
  }),
]);
writeNotices(
  results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
  'dist/THIRD-PARTY-NOTICES.txt',
);
