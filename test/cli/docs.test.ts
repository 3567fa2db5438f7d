import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import manifest from '../../package.json';
import { buildProgram } from '../../src/cli/program';
import { RULES } from '../../src/core/lessons/rules';
import { DEFAULT_SETTINGS } from '../../src/core/settings';
import { TABLES } from '../../src/engine/sql';
import { filesUnder, ROOT } from '../support/scratch';

const read = (name) => fs.readFileSync(path.join(ROOT, name), 'utf8');
const all = (pattern, text) => [...text.matchAll(pattern)].map((match) => match[1]);
const textUnder = (folder) => Object.values(filesUnder(path.join(ROOT, folder))).join('\n');
const rowsOf = (page) => all(/^\|(.+)\|$/gm, read(page)).map((row) => row.split(' | ').map((cell) => cell.trim()));
const PAGES = ['README.md', ...fs.readdirSync(path.join(ROOT, 'docs')).map((name) => `docs/${name}`)];

describe('the docs, the manifest and the code', () => {
  it('name the same editor commands', () => {
    const { commands } = manifest.contributes;
    assert.deepEqual(
      all(/^\| SIS: (.+?) +\|/gm, read('docs/editor.md')),
      commands.map(({ title }) => title),
    );
    const handlers = ['general', 'knowledge', 'teams'].flatMap((name) =>
      all(/^ {4}(?:async )?(\w+)(?:: |\(.*\{$|,$)/gm, read(`src/editor/commands/${name}.ts`)),
    );
    assert.deepEqual(handlers.map((name) => `nightshift.${name}`).sort(), commands.map(({ command }) => command).sort());
  });

  it('name the same settings and defaults', () => {
    const inCode = Object.entries(DEFAULT_SETTINGS).map(([name, value]) => [`nightshift.${name}`, value]);
    const inManifest = Object.entries(manifest.contributes.configuration.properties).map(([name, own]) => [name, own.default]);
    const inDocs = rowsOf('docs/editor.md')
      .filter(([name]) => name.startsWith('`nightshift.'))
      .map(([name, value]) => [name.slice(1, -1), JSON.parse(value.slice(1, -1))]);
    assert.deepEqual(inManifest, inCode);
    assert.deepEqual(inDocs, inCode);
  });

  it('name the same CLI commands, and only options that exist', () => {
    const leaves = (command) => (command.commands.length > 0 ? command.commands.flatMap(leaves) : command);
    const commands = leaves(buildProgram());
    const names = commands.map((command) => (command.parent.parent ? `${command.parent.name()} ` : '') + command.name());
    const documented = rowsOf('docs/cli.md').flatMap(([cell]) => all(/`([a-z][a-z ]*[a-z])(?: [A-Z ]+)?`/g, cell));
    assert.deepEqual(documented.sort(), names.sort());
    const options = ['--json', '--help', ...commands.flatMap((command) => command.options.map(({ long }) => long))];
    const mentioned = all(/[` ](--[a-z][\w-]*)/g, read('docs/cli.md') + read('docs/teams.md') + read('docs/agents.md'));
    assert.deepEqual(
      mentioned.filter((option) => !options.includes(option)),
      [],
    );
  });

  it('name the same SQL columns, lesson rules and MCP tools', () => {
    const tables = rowsOf('docs/storage.md').filter(([name]) => name.slice(1, -1) in TABLES);
    assert.deepEqual(
      tables,
      Object.entries(TABLES).map(([name, [columns]]) => [`\`${name}\``, columns]),
    );
    assert.deepEqual(all(/^\| `([\w-]+)` /gm, read('docs/concepts.md')).sort(), RULES.map(({ name }) => name).sort());
    const tools = all(/`(\w+)`/g, all(/^\|(.+?)\|/gm, read('docs/agents.md').split('## MCP')[1]).join());
    assert.deepEqual(tools.sort(), all(/registerTool\(\s*'(\w+)'/g, textUnder('src/mcp')).sort());
  });

  it('cite only tests and files that exist', () => {
    const tests = ['cli', 'faults', 'search', 'editor'].map((folder) => textUnder(`test/${folder}`)).join();
    for (const title of all(/"([^"]+)"/g, read('docs/development.md')))
      assert.ok((tests + read('test/agents/feedback.test.ts')).includes(title), title);
    for (const page of PAGES) {
      for (const link of all(/\]\((?!http)([^)#]+)/g, read(page)))
        assert.ok(fs.existsSync(path.join(ROOT, path.dirname(page), link)), `${page}: ${link}`);
    }
  });
});
