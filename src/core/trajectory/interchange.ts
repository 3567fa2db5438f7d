import * as v from 'valibot';
import { choice, identifier, moment, numeric, typedWord } from '../records';
import { shortMoment } from '../text/format';
import { excerpt } from '../text/redact';
import { describeCall } from './call';
import { inferDomain } from './domain';
import { SessionRecorder } from './session-recorder';
import { isShell } from './steps';
import { toolOf } from './tool-names';
import { DOMAINS, OUTCOMES, type Step, type Trajectory } from './types';

const LONGEST_CHAIN = 100_000;

const count = v.pipe(numeric, v.integer('should be a whole number'), v.minValue(0, 'should not be negative'));
const flag = v.union(
  [
    v.boolean(),
    v.pipe(
      choice(['true', 'false']),
      v.transform((text) => text === 'true'),
    ),
  ],
  'should be true or false',
);

const toolName = v.pipe(v.string(), v.transform(typedWord));

const stepSchema = v.object({
  tool: toolName,
  input: v.optional(v.unknown()),
  output: v.nullish(v.string()),
  isError: v.nullish(flag),
  exitCode: v.nullish(numeric),
  name: v.nullish(v.string()),
  cwd: v.nullish(v.string()),
  unsettled: v.nullish(choice(['rejected', 'cancelled', 'unseen'])),
});

export const interchangeSchema = v.object({
  sessionId: identifier,
  domain: v.nullish(choice(DOMAINS)),
  toolChain: v.pipe(v.array(toolName), v.maxLength(LONGEST_CHAIN, `is longer than the limit of ${LONGEST_CHAIN} calls`)),
  outcome: choice(OUTCOMES, { failure: 'failed' }),
  turnsToCompletion: v.nullish(count),
  timestamp: moment,
  endedAt: v.nullish(moment),
  agent: v.nullish(identifier),
  model: v.nullish(identifier),
  task: v.nullish(identifier),
  prompt: v.nullish(v.string()),
  root: v.nullish(v.string()),
  inferredFrom: v.nullish(count),
  steps: v.nullish(v.pipe(v.array(stepSchema), v.maxLength(LONGEST_CHAIN, `is longer than the limit of ${LONGEST_CHAIN} calls`))),
});

type Interchange = v.InferOutput<typeof interchangeSchema>;

/** Imported text goes through the same recorder as a log, so it is bounded, redacted and judged alike. */
export function fromInterchange(entry: Interchange): Trajectory {
  const source = { path: '', createdAt: 0 };
  const recorder = new SessionRecorder({
    agent: entry.agent ?? 'unknown',
    sessionId: entry.sessionId,
    source,
    modifiedAt: 1,
    rootOf: (folder) => folder,
  });
  recorder.enter(entry.root ?? undefined);
  recorder.message('prompt', entry.prompt ?? '');
  for (const { tool, name, input, cwd, output, isError, exitCode, unsettled } of entry.steps ?? []) {
    // Some agents edit and read through their shell, and then the input is a command, not a path.
    const isCommand =
      typeof input === 'string' && toolOf(tool) !== 'Bash' && /\s/.test(input) && (exitCode ?? undefined) !== undefined;
    const call = isCommand ? { tool: toolOf(tool), input, paths: [] } : describeCall(tool, input);
    const key = recorder.main.call(undefined, { ...call, name: name ?? call.name, workdir: cwd ?? call.workdir });
    recorder.main.result(key, {
      output: output ?? undefined,
      isError: isError ?? false,
      exitCode: exitCode ?? undefined,
      unsettled: unsettled ?? undefined,
    });
  }
  const session = recorder.finish();
  const toolChain = entry.toolChain.map(toolOf);
  return {
    ...session,
    sessionId: entry.sessionId,
    source: undefined,
    model: entry.model ?? undefined,
    task: entry.task ? excerpt(entry.task, 300) : undefined,
    timestamp: entry.timestamp,
    endedAt: entry.endedAt && entry.endedAt > entry.timestamp ? entry.endedAt : entry.timestamp,
    domain: entry.domain ?? inferDomain(session),
    outcome: entry.outcome,
    reason: 'Given by the import.',
    inferredFrom: entry.inferredFrom ?? undefined,
    toolChain,
    turnsToCompletion: entry.turnsToCompletion ?? toolChain.length,
  };
}

export function toInterchange(trajectory: Trajectory): object {
  const {
    sessionId,
    domain,
    toolChain,
    outcome,
    turnsToCompletion,
    timestamp,
    endedAt,
    agent,
    model,
    task,
    root,
    inferredFrom,
    messages,
    steps,
  } = trajectory;
  const toStep = (step: Step): object => {
    const { tool, name, input, cwd, output, isError = false, exitCode, unsettled } = step;
    return { tool, name, input, cwd: isShell(step) ? cwd : undefined, output, isError, exitCode, unsettled };
  };
  return {
    ...{ sessionId, domain, toolChain, outcome, turnsToCompletion, timestamp: shortMoment(timestamp) },
    ...{
      endedAt: endedAt === timestamp ? undefined : endedAt,
      agent: agent === 'unknown' ? undefined : agent,
      model,
      task,
      root,
      inferredFrom,
    },
    prompt: messages[0]?.text,
    steps: steps.length > 0 ? steps.map(toStep) : undefined,
  };
}
