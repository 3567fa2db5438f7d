import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const HOSTS = ['cli', 'hooks', 'mcp', 'worker'];
const LAYERS = ['core', 'readers', 'storage', 'agents', 'engine', 'protocol', 'editor', ...HOSTS];
const NO_VSCODE = { regex: '^vscode$', message: 'Only src/editor and src/extension.ts import vscode.' };
const NO_IO = { regex: '^node:(?!path$|crypto$|util$)', message: 'This layer does no I/O.' };

/** Lets `files` import only the named layers. */
function layer(files, allowed, ...alsoBanned) {
  const banned = LAYERS.filter((name) => !allowed.includes(name));
  const outward = {
    regex: `^(\\.\\.?/)+(src/)?(${banned.join('|')})/`,
    message: `This layer may import: ${allowed.join(', ')}.`,
  };
  return { files, rules: { 'no-restricted-imports': ['error', { patterns: [outward, ...alsoBanned] }] } };
}

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test', '**/node_modules'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.mocha } } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**', 'webview-ui/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      'max-lines': ['error', 300],
      eqeqeq: 'error',
    },
  },
  layer(['src/core/**'], ['core'], NO_VSCODE, NO_IO),
  ...['readers', 'storage'].map((name) => layer([`src/${name}/**`], [name, 'core'], NO_VSCODE)),
  layer(['src/agents/**'], ['agents', 'storage', 'core'], NO_VSCODE),
  layer(['src/engine/**'], ['engine', 'readers', 'storage', 'agents', 'core', 'protocol'], NO_VSCODE),
  ...HOSTS.map((name) => layer([`src/${name}/**`], [name, 'engine', 'core', 'protocol'], NO_VSCODE)),
  layer(['src/protocol/**'], ['protocol', 'core'], NO_VSCODE, { regex: '^node:', message: 'Webviews import this layer.' }),
  layer(['src/editor/**', 'src/extension.ts'], ['editor', 'protocol']),
  layer(['webview-ui/**/*.{ts,tsx}'], ['protocol'], NO_VSCODE, { regex: '^node:', message: 'Webviews run in a browser.' }),
);
