import { getOrAdd, unique } from '../collections';
import { isInProject } from '../text/paths';
import { editedFiles, passed } from '../trajectory/steps';
import type { Session, Step } from '../trajectory/types';
import { inFolder, type CommandNote, type Notes, type SessionView, type Sighting } from './rule';
import { RULES } from './rules';
import { runsOf, type Run } from './runs';

const LIMITS = { commands: 80, sightings: 120, files: 150, commandLength: 160, words: 10, wordLength: 60 };

export function viewOf({ steps, messages, root }: Pick<Session, 'steps' | 'messages' | 'root'>): SessionView {
  const runs = steps.map((step, index) => runsOf(step, index, root));
  const failures = steps.flatMap((step, index) =>
    step.isError
      ? { index, step, causes: step.causes ?? [], culprit: runs[index]?.find(({ verdict }) => verdict === 'failed') }
      : [],
  );
  return { steps, messages, runs, failures };
}

/** The half of mining that needs only one session. */
export function takeNotes(view: SessionView): Notes {
  const existing = view.steps.filter((step) => passed(step) && step.tool !== 'Glob').flatMap(({ files }) => files ?? []);
  return {
    sightings: chargeOnce(RULES.map((rule) => rule.observe?.(view) ?? []))
      .slice(0, LIMITS.sightings)
      .map((sighting) => {
        const culprit = view.runs[sighting.step]?.find(({ verdict, kind }) => verdict === 'failed' && kind);
        return { ...sighting, failed: culprit && inFolder(culprit.folder, culprit.command) };
      }),
    commands: noteCommands(view.runs.flat(), view.steps),
    edited: editedFiles(view.steps).slice(0, LIMITS.files),
    files: unique(existing.filter(isInProject)).slice(0, LIMITS.files),
  };
}

/** The activities of a session, which decide the lessons that applied to it. */
export function scopesOf({ steps, runs }: SessionView): string[] {
  const programs = runs.flat().flatMap(({ kind, words }) => kind ?? words[0] ?? []);
  return unique([...steps.map(({ tool }) => tool), ...programs.filter((name) => /^[\w.-]{1,20}$/.test(name))]).slice(0, 40);
}

function chargeOnce(byRule: Sighting[][]): Sighting[] {
  const charged = new Set<number>();
  return byRule.flatMap((sightings) => {
    const result = sightings.map((sighting) => (charged.has(sighting.step) ? { ...sighting, wasted: 0 } : sighting));
    for (const { step, weak } of sightings) if (!weak) charged.add(step);
    return result;
  });
}

function noteCommands(runs: Run[], steps: Step[]): CommandNote[] {
  const notes = new Map<string, CommandNote>();
  for (const { command: typed, words: allWords, folder, kind, verdict, step, isViewer, invocation } of runs) {
    if (!verdict) continue;
    // Of a viewer or a long line, only the program and options can bear on a lesson.
    const isOutline = isViewer || typed.length > LIMITS.commandLength || invocation.program === 'git';
    const words = allWords
      .filter((word, at) => word.length <= LIMITS.wordLength && (!isOutline || at < 1 || /^[-\w:]+$/.test(word)))
      .slice(0, LIMITS.words);
    const command = isOutline ? words.join(' ') : typed;
    const note = getOrAdd(notes, `${folder}\n${command}`, (): CommandNote => ({
      command,
      words,
      folder,
      kind: isOutline ? undefined : kind,
      passes: 0,
      failures: 0,
    }));
    if (verdict === 'passed') [note.passes, note.passedAt] = [note.passes + 1, step];
    else note.failures++;
    const isUnknown = steps[step]?.causes?.some(
      (cause) => /^(?:missing-script|missing-program|unknown-word)$/.test(cause.kind) && allWords.includes(cause.subject),
    );
    note.isGone = (verdict === 'failed' && isUnknown) || undefined;
  }
  return [...notes.values()]
    .sort((a, b) => Number(b.kind !== undefined) - Number(a.kind !== undefined))
    .slice(0, LIMITS.commands);
}
