import { InvalidArgumentError, type Command } from 'commander';
import { inertStore, openProject, storeState, type Project } from '../engine/project';
import { print, warn } from './output';

/** A command's result, for a program and for a person. */
export interface Output {
  json: unknown;
  text: string | (() => string);
  failed?: boolean;
}

export interface Invocation<Options> {
  project: Project;
  args: string[];
  options: Options & { json?: boolean };
}

/** Wraps a handler so that it gets the project of the working folder, and its result is printed in the form asked for. */
export function action<Options = object>(
  handle: (invocation: Invocation<Options>) => Promise<Output | undefined> | Output | undefined,
): (this: Command) => Promise<void> {
  return async function () {
    const project = openProject(process.cwd());
    const options = this.optsWithGlobals<Options & { json?: boolean }>();
    const output = await handle({ project, args: this.args, options });
    if (storeState(project) === 'foreign') warn(inertStore(project).message);
    if (!output) return;
    if (options.json) process.stdout.write(`${JSON.stringify(output.json ?? null)}\n`);
    else print(typeof output.text === 'string' ? output.text : output.text());
    if (output.failed) process.exitCode = 1;
  };
}

export function done(text: string, json: object = { ok: true }): Output {
  return { json, text };
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text)))) throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

export function wholeNumber(text: string): number {
  if (!Number.isInteger(positiveNumber(text))) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

/** For an argument that takes one of a few words, in any letter case, with a hyphen or an underscore. */
export function oneOf<Word extends string>(words: readonly Word[]): (text: string) => Word {
  const plain = (word: string): string => word.toLowerCase().replaceAll('_', '-');
  return (text) => {
    const word = words.find((candidate) => plain(candidate) === plain(text));
    if (!word) throw new InvalidArgumentError(`Choose from: ${words.join(', ')}.`);
    return word;
  };
}
