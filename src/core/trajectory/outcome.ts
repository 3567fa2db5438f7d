import { checksOf, commits, type CheckKind } from '../shell/classify';
import { listed } from '../text/format';
import { anyOf } from '../text/regex';
import { domainOfFile } from './domain';
import { changedProject, passed } from './steps';
import type { Judgement, Message, Outcome, Session, Step } from './types';

const COMPLAINT = anyOf('i', [
  /\b(?:does ?n[o']t|did ?n[o']t|is ?n[o']t|are ?n[o']t|not|never) (?:\w+ )?(?:work|working|show|showing|appear|load|pass|compile|fixed|right|correct|what i)\b/,
  /\bstill (?:\w+ ){0,3}(?:fail|broken|wrong|error|not|the same|see|there|happen|get)/,
  /\bi (?:do ?n[o']t|can ?n?[o']t|have ?n[o']t|did ?n[o']t) (?:see|seen|find|get)\b/,
  /\b(?:that'?s|this is|it'?s|is) (?:wrong|broken|incorrect|missing|not (?:ok|good|enough|appropriate|expected))\b|\byou (?:broke|forgot|missed)\b/,
  /\b(?:should(?:n't| not)? have|should not|shouldn't|i expected|revert (?:it|that|this)|undo (?:it|that|this))\b/,
]);
const APPROVAL = /^(?:thanks|thank you|perfect|great|awesome|excellent|lgtm|looks good|(?:it|that) works|works)\b/i;
const GIT_DISCARDS_ALL = /\bgit (?:reset --hard|(?:checkout(?: --)?|restore) \.(?:\s|$))/;

type Evidence = Pick<Session, 'steps' | 'messages' | 'userChecks' | 'endedAt'>;

/** Judges a session by what happened after its last edit. With no evidence either way, the outcome is unknown. */
export function inferOutcome({ steps, messages, userChecks = [], endedAt }: Evidence): Judgement {
  const lastEdit = steps.findLastIndex(changedProject);
  // A note in the changelog after the tests ran does not void them.
  const lastCodeEdit = steps.findLastIndex((step) => changedProject(step) && !isProse(step));
  const from = (lastCodeEdit < 0 ? lastEdit : lastCodeEdit) + 1;
  const after = steps.slice(from);
  const words = messages.slice(1).filter(({ step }) => step > lastEdit);
  const judged = (outcome: Outcome, reason: string): Judgement => ({
    outcome,
    reason,
    inferredFrom: lastEdit < 0 ? (words[0]?.step ?? steps.length) : from,
  });

  const lastOpinion = words.findLast((message) => isComplaint(message) || APPROVAL.test(message.text));
  const lastCommit = after.findLast((step) => step.tool === 'Bash' && !step.unsettled && commits(step.input));
  const committed = lastCommit !== undefined && passed(lastCommit);
  if (lastEdit >= 0 && !committed && (words.some(({ kind }) => kind === 'undo') || after.some(discardsEverything))) {
    return judged('failed', 'The edits were undone.');
  }
  if (lastOpinion && isComplaint(lastOpinion) && !(committed && steps.indexOf(lastCommit) >= lastOpinion.step)) {
    return judged('partial', 'The user reported a problem, and no change followed.');
  }
  if (lastOpinion && !isComplaint(lastOpinion)) return judged('success', 'The user approved of the result.');
  if (lastEdit < 0) return judged('unknown', 'Nothing was changed, and the user gave no verdict.');

  const userSteps = userChecks
    .filter(({ at }) => at >= endedAt)
    .map(({ command, exitCode }): Step => ({
      tool: 'Bash',
      input: command,
      isError: exitCode ? true : undefined,
    }));
  const own = finalChecks(userSteps);
  if (own.red.length > 0) return judged('partial', `The user's own ${listed(own.red)} run failed just after the session.`);
  if (committed) return judged('success', 'The work was committed after the last edit.');
  if (lastCommit) return judged('partial', 'The last attempt to commit failed.');

  const { green, red } = finalChecks([...after, ...userSteps]);
  if (red.length > 0) return judged(green.length > 0 ? 'partial' : 'failed', `The last ${listed(red)} run failed.`);
  if (green.length > 0)
    return judged('success', `The ${own.green.length > 0 ? "user's own " : ''}${listed(green)} run passed after the last edit.`);
  if (messages.at(-1)?.kind === 'interrupt' && messages.at(-1)?.step === steps.length) {
    return judged('partial', 'The user stopped the agent before its edits were checked.');
  }
  return judged('unknown', 'No check, commit or word from the user followed the last edit.');
}

function isProse(step: Step): boolean {
  return step.files?.every((file) => domainOfFile(file) === 'content-creation') ?? false;
}

function isComplaint({ kind, text }: Message): boolean {
  return kind === 'prompt' && COMPLAINT.test(text);
}

function discardsEverything(step: Step): boolean {
  return step.tool === 'Bash' && passed(step) && GIT_DISCARDS_ALL.test(step.input);
}

/** The last verdict on each kind of check. A mistyped command is no verdict on the work. */
function finalChecks(steps: Step[]): { green: CheckKind[]; red: CheckKind[] } {
  const verdicts = new Map<CheckKind, boolean>();
  for (const step of steps) {
    if (
      step.tool !== 'Bash' ||
      step.unsettled ||
      step.causes?.some(({ kind }) => /^(?:unknown-word|missing-(?:program|script))$/.test(kind))
    )
      continue;
    const kinds = checksOf(step.input);
    const blamed = kinds.filter((kind) => step.causes?.some((cause) => cause.kind === kind));
    for (const kind of blamed.length > 0 ? blamed : kinds) verdicts.set(kind, passed(step));
    // A fixer that ends cleanly has run the linter too.
    if (passed(step) && verdicts.has('lint') && /lint\S*fix|--fix\b|--write\b/.test(step.input)) verdicts.set('lint', true);
  }
  const where = (verdict: boolean): CheckKind[] => [...verdicts].filter(([, value]) => value === verdict).map(([kind]) => kind);
  return { green: where(true), red: where(false) };
}
