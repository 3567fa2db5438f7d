import type { Cause } from '../trajectory/types';

type Groups = Partial<Record<'subject' | 'detail' | 'file', string>>;

const LONGEST_LINE = 400;
const MOST_PER_KIND = 5;

/** Each rule names its parts with the groups `subject`, `detail` and `file`. The first rule to match a line takes it. */
const LINE_RULES: [Cause['kind'], RegExp][] = [
  ['missing-program', /(?<detail>command not found): (?<subject>[\w./+-]+)$/],
  ['missing-program', /: (?<subject>[\w./+-]+): (?<detail>command not found|not found)$/],
  ['missing-program', /'(?<subject>[\w./\\+-]+)' (?<detail>is not recognized) as/],
  [
    'missing-script',
    /(?<detail>Script not found|Missing script|No rule to make target|Unknown lifecycle phase|does not contain recipe):? ["'`]?(?<subject>[\w:./-]*\w)/i,
  ],
  ['missing-script', /(?:no task|Command|Task) ["']?(?<subject>[\w:-]+)["']? (?:not )?found/],
  ['unknown-word', /(?<detail>(?:illegal|invalid|unrecognized|unknown) option) -- '?(?<subject>\w)'?$/i],
  [
    'unknown-word',
    /(?<detail>(?:unrecognized|unexpected|unknown|no such|invalid) (?:subcommand|arguments?|command|option|flag|switch|skill|tool(?: available)?)|flag provided but not defined):? ["'`]?(?<subject>[\w:.-]*\w)/i,
  ],
  ['unknown-word', /'(?<subject>[\w-]+)' (?<detail>is not a \w+ command)/],
  [
    'missing-module',
    /(?<detail>No module named|Cannot find (?:module|package)) '?(?<subject>[\w@./-]+)'?(?: from '(?<file>[^']+)')?/,
  ],
  ['missing-path', /cd:(?:\d+:)? no such file or directory: (?<subject>\S+)/],
  [
    'missing-path',
    /(?:^|\s)'?(?<subject>[^\s:']+)'?:(?: open:| \[Errno 2\])? (?:No such file or directory|directory not found)/i,
  ],
  [
    'missing-path',
    /(?:Path does not exist:|Cannot find path|file or directory not found:|No such file or directory(?::|, \w+)|can't cd to) '?(?<subject>[^\s'<]+)/i,
  ],
  ['missing-path', /pathspec '(?<subject>[^']+)' did not match/],
  [
    'format',
    /(?<!\S)(?<file>\S+) format ━|organizeImports|Code style issues found|[Ww]ould reformat|^Diff in |not (?:properly formatted|\w+fmt-ed)|prettier\/prettier/,
  ],
  ['compile', /^(?<file>[^\s(:]+)(?:\(\d+,\d+\):|:\d+:\d+ -) error (?<subject>[A-Z]{2}\d+)/],
  ['lint', /(?<![^\s:])(?<file>[^\s:]+):\d+:\d+ (?<subject>lint\/\w+\/\w+)/],
  ['lint', /^(?<file>[^\s:]+\.go):\d+:\d+: (?<detail>.+) \((?<subject>[a-z][a-z0-9_]+)\)$/],
  ['lint', /^ +\d+:\d+ +error +(?<detail>\S.*\S) {2,}(?<subject>[\w@/-]+)$/],
  ['lint', /^(?:(?<file>[^\s:]+):\d+:\d+: )?(?<subject>[A-Z]{1,4}\d{3,4}):? (?:\[\*\] )?(?<detail>.+)/],
  ['lint', /^(?<file>[^\s:]+):\d+: error: (?<detail>.+) {2}\[(?<subject>[\w-]+)\]$/],
  ['lint', /`(?:-D |#\[deny\()(?<subject>clippy::[\w-]+)/],
  ['compile', /^(?<file>[^\s:]+\.(?:go|c|cc|cpp|java|kt|swift)):\d+(?::\d+)?: (?<subject>.+)/],
  ['compile', /^(?<subject>error\[E\d+\])|import cycle not allowed/],
  ['test', /^ *--- FAIL: (?<subject>[^\s/]+)/],
  ['test', /^(?:FAILED|ERROR) (?<file>[^\s:]+\.py)(?:::(?<subject>\S+))?/],
  ['test', /^ *FAIL +(?<file>\S+\.\w+)(?: > (?<subject>.+))?/],
  ['test', /^\(fail\) (?<subject>.+?)(?: \[[\d.]+m?s\])?$|^# Unhandled error between tests/],
  ['test', /^test (?<subject>\S+) \.\.\. FAILED/],
  ['test', /^(?: +Failed|\[ERROR\] +|not ok \d+ -) (?<subject>[\w.]*[Tt]est[\w. ]*)/],
  ['test', /^(?<subject>\S+ > .+) FAILED$/],
];

// Most lines of a long output say nothing of failure, and one test is cheaper than thirty.
const WORTH_A_LOOK =
  /\d:|\d\)|not |no |error|fail|unknown|unrecog|unexpected|illegal|invalid|missing|cannot|can't|format|━|diff in|style|clippy|^[A-Z]{1,4}\d{3}/i;
const FILE_HEADING = /^(?<file>[\w./@\\:-]+\.[a-z]{1,4}):?$/;
const RUNNER_PREFIX = /^\[(?!ERROR)[\w:-]{1,30}\] /;
const ERROR_LINE =
  /^(?:(?:fatal|error|npm error|[\w.]{0,40}(?:Error|Exception))\b:? .{8,}|.{0,120}(?:: error [A-Z]{2,6}\d{4}:|connection refused|ECONNREFUSED|permission denied|EACCES|EADDRINUSE|cannot connect to|is not set|externally-managed).*)/i;
const TRAILER =
  /exited with|task failed|script failed|lifecycle|command failed|complete log|could not compile|^npm error (?:code|path|command|workspace|location)/i;

/** The specific causes in a failed call's output. Runners' "task failed" trailers are no cause. */
export function findCauses(output: string): Cause[] {
  const causes = new Map<string, Cause>();
  const perKind = new Map<Cause['kind'], number>();
  const ignored = /ignored by one of your \.gitignore files:\r?\n(\S+)/.exec(output)?.[1];
  if (ignored) return [{ kind: 'ignored-path', subject: ignored }];

  let heading: string | undefined;
  let errorLine: string | undefined;
  for (const raw of output.split('\n')) {
    const line = raw.slice(0, LONGEST_LINE).trimEnd().replace(RUNNER_PREFIX, '');
    heading = FILE_HEADING.exec(line)?.groups?.file ?? heading;
    if (!WORTH_A_LOOK.test(line)) continue;
    const cause = causeInLine(line, heading);
    if (!cause && ERROR_LINE.test(line) && !TRAILER.test(line)) errorLine ??= line;
    if (!cause) continue;
    const key = `${cause.kind} ${cause.subject} ${cause.kind === 'test' ? cause.file : ''}`;
    const count = perKind.get(cause.kind) ?? 0;
    if (causes.has(key) || count >= MOST_PER_KIND) continue;
    causes.set(key, cause);
    perKind.set(cause.kind, count + 1);
  }
  if (causes.size === 0 && errorLine) return [{ kind: 'error', subject: errorLine }];
  return [...causes.values()];
}

function causeInLine(line: string, heading: string | undefined): Cause | undefined {
  for (const [kind, rule] of LINE_RULES) {
    const match = rule.exec(line);
    if (!match) continue;
    const { subject = '', detail, file }: Groups = match.groups ?? {};
    const isShortOption = kind === 'unknown-word' && line.includes(' -- ') && subject.length === 1;
    return {
      kind,
      subject: isShortOption ? `-${subject}` : subject,
      detail,
      file: file ?? (kind === 'test' || kind === 'lint' ? heading : undefined),
    };
  }
  return undefined;
}
