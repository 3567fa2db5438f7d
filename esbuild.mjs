import { cpSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const common = {
  bundle: true,
  minify: !process.env.NIGHTSHIFT_DEBUG_BUILD,
  outdir: 'dist',
  logLevel: 'warning',
  legalComments: 'none',
  metafile: true,
};
const node = { ...common, platform: 'node', target: 'node20', format: 'cjs', mainFields: ['module', 'main'] };

/** Replaces packages that only image models, hosted embeddings or browsers need. */
function leaveOut(filter) {
  return {
    name: 'leave-out',
    setup(bundler) {
      bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'left-out' }));
      bundler.onLoad({ filter: /./, namespace: 'left-out' }, () => ({ contents: 'module.exports = () => {};' }));
    },
  };
}

const programs = {
  ...node,
  entryPoints: {
    extension: 'src/extension.ts',
    worker: 'src/worker/main.ts',
    commands: 'src/cli/start.ts',
    hook: 'src/hooks/main.ts',
    'session-end': 'src/hooks/session-end.ts',
    mcp: 'src/mcp/main.ts',
    'reader-thread': 'src/engine/sessions/reader-thread.ts',
  },
  external: ['vscode'],
};

export async function buildAll() {
  rmSync('dist', { recursive: true, force: true });
  const results = await Promise.all([
    build(programs),
    build({
      ...common,
      entryPoints: { insights: 'webview-ui/insights/main.tsx', search: 'webview-ui/search/main.tsx' },
      outdir: 'dist/webview',
      target: 'chrome120',
      loader: { '.ttf': 'file' },
    }),
    build({ ...node, entryPoints: { cli: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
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
  cpSync('node_modules/sql.js/dist/sql-wasm.wasm', 'dist/sql-wasm.wasm');
  return results.map(({ metafile }) => metafile);
}

if (process.argv[1] === import.meta.filename) await buildAll();
