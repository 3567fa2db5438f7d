import type { Tool } from '../trajectory/types';
import { parseShell, type Invocation } from './parse';

export type CheckKind = 'test' | 'lint' | 'typecheck' | 'build' | 'format';

const names = (list: string): Set<string> => new Set(list.split(/\s+/));
const READERS = names('cat head tail nl less more bat sed type get-content gc');
const SEARCHERS = names('rg grep egrep ag ack select-string findstr');
const LISTERS = names('ls find fd tree dir get-childitem gci');
const OTHER_VIEWERS = names(
  'echo printf pwd wc sort uniq cut tr awk od xxd hexdump diff stat file which jq true test [ sleep date du column select-object',
);
const GIT_VIEWS = names('status diff log show blame grep ls-files rev-parse branch remote describe');
const NEVER_CHECKS = names(
  'git gh rm mv cp mkdir touch chmod curl wget kill pkill docker kubectl man brew apt apt-get pip pip3 open tee xargs',
);
const PACKAGE_CHANGES = /^(?:install|i|add|remove|uninstall|update|get|init|new|view|info|help)$/;

const CHECK_WORDS: [CheckKind, RegExp][] = [
  [
    'format',
    /^(?:fmt|format|gofmt|gofumpt|goimports|rustfmt|prettier|black|isort|clang-format|spotless:?apply|fix|\w+[:_-](?:fix|format|fmt))(?::[\w:-]+)?$/i,
  ],
  ['typecheck', /^(?:type-?check|check[:-]types|types|tsc|vue-tsc|mypy|pyright)(?:[:_-][\w:-]+)?$/i],
  [
    'lint',
    /^(?:lint|eslint|oxlint|biome|ruff|flake8|pylint|clippy|vet|golangci-lint|staticcheck|rubocop|shellcheck|stylelint|checkstyle|pre-commit)(?:[:_-][\w:-]+)?$/i,
  ],
  [
    'test',
    /^(?:tests?|pytest|unittest|jest|vitest|mocha|rspec|phpunit|ctest|nextest|tox|nox|invoke-pester|verify|check|e2e|\w+:test|run_?tests(?:\.\w+)?)(?:[:_-][\w:-]+)?$/i,
  ],
  ['build', /^(?:build|compile|assemble|package|msbuild|\w+:build)(?:[:_-][\w:-]+)?$/i],
];
const FIX_FLAG = /^--(?:fix|write|apply)\b/;

/** The program and its subcommands, without flags and operands: `npm run test`. */
export function headOf({ program, args }: Invocation): string[] {
  const end = args.findIndex((arg) => !/^[A-Za-z][\w:-]{0,30}$/.test(arg));
  return [program, ...args.slice(0, end < 0 ? 4 : Math.min(end, 4))];
}

export function gitSubcommand({ program, args }: Invocation): string | undefined {
  // A wrapper, such as sudo or a proxy, may stand before git.
  const rest = program === 'git' ? args : args[0] === 'git' ? args.slice(1) : [];
  return rest.find((arg, index) => !arg.startsWith('-') && !/^-[Cc]$/.test(rest[index - 1] ?? ''));
}

/** It only looks at things, so its output may quote errors without having failed. */
export function isViewer(invocation: Invocation): boolean {
  const { program, args, writesFile } = invocation;
  if (writesFile || (program === 'sed' && args.some((arg) => arg.startsWith('-i')))) return false;
  if (program === 'find' && args.some((arg) => arg === '-delete' || arg === '-exec')) return false;
  if (program === 'gh') return args.some((arg) => /^(?:view|diff|list|checks|api)$/.test(arg));
  return (
    [READERS, SEARCHERS, LISTERS, OTHER_VIEWERS].some((set) => set.has(program)) || GIT_VIEWS.has(gitSubcommand(invocation) ?? '')
  );
}

export function checkKindOf(invocation: Invocation): CheckKind | undefined {
  const { program, args } = invocation;
  if (invocation.isFilter || NEVER_CHECKS.has(program) || isViewer(invocation) || gitSubcommand(invocation)) return undefined;
  if (args.some((arg) => /^--(?:help|version)$/.test(arg)) || PACKAGE_CHANGES.test(args[0] ?? '')) return undefined;
  if (program === 'cargo' && args[0] === 'check') return 'typecheck';
  const words = [program, ...args.filter((arg) => arg === '--test' || !arg.startsWith('-')).slice(0, 4)].map((word) =>
    word.replace(/^--/, ''),
  );
  if (words.some((word) => /^(?:ruff|biome)$/.test(word)) && words.includes('format')) return 'format';
  for (const word of words) {
    const kind = CHECK_WORDS.find(([, pattern]) => pattern.test(word))?.[0];
    if (kind) return kind === 'lint' && args.some((arg) => FIX_FLAG.test(arg)) ? 'format' : kind;
  }
  return undefined;
}

/** The programs that a line is run for: everything but pipe filters and viewers. */
export function actionsOf(line: string): Invocation[] {
  return parseShell(line).invocations.filter((invocation) => !invocation.isFilter && !isViewer(invocation));
}

/** The kinds of check that a line runs. Formatting is left out: it changes files and proves nothing. */
export function checksOf(line: string): CheckKind[] {
  return actionsOf(line)
    .flatMap((invocation) => checkKindOf(invocation) ?? [])
    .filter((kind) => kind !== 'format');
}

export function commits(line: string): boolean {
  return line.includes('commit') && actionsOf(line).some((invocation) => gitSubcommand(invocation) === 'commit');
}

/** For agents with no tools of their own for reading and searching: the tool that a line stands in for, and its files. */
export function asFileTool(line: string): { tool: Tool; paths: string[] } | undefined {
  const { invocations } = parseShell(line);
  if (!invocations.every(isViewer)) return undefined;
  const sources = invocations.filter((invocation) => !invocation.isFilter);
  if (sources.some(({ program }) => SEARCHERS.has(program) || LISTERS.has(program))) return { tool: 'Grep', paths: [] };
  const readers = sources.filter(({ program }) => READERS.has(program));
  const paths = readers.flatMap(({ args }) => args.filter((arg) => /^[^-][^\s,]*[./][^\s,/]+$/.test(arg)));
  return readers.length > 0 ? { tool: 'Read', paths } : undefined;
}
