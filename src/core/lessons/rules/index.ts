import type { Rule } from '../rule';
import { coChange } from './co-change';
import { commitHook } from './commit-hook';
import { wrongDirectory } from './directory';
import { editMiss } from './edit-miss';
import { knownError, missingTool } from './errors';
import { fixer } from './fixer';
import { lintRule } from './lint';
import { ignoredPath, missingPath } from './paths';
import { projectCommands } from './project-commands';
import { repeatedRequest } from './requests';
import { flakyTest, foreignTests } from './tests';
import { wrongCommand } from './wrong-command';

/** A failed call is charged to the first rule here that explains it. */
export const RULES: Rule[] = [
  editMiss,
  missingTool,
  wrongDirectory,
  ignoredPath,
  missingPath,
  foreignTests,
  fixer,
  commitHook,
  flakyTest,
  lintRule,
  wrongCommand,
  knownError,
  projectCommands,
  repeatedRequest,
  coChange,
];
