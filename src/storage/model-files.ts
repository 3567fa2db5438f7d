import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Project } from './project';
import { RecordFolder } from './record-folder';

const DEFAULT_MODEL = 'onnx-community/granite-embedding-small-english-r2-ONNX';
/** Written after a download has loaded, so that half of one is never taken for the model. */
export const COMPLETE = 'nightshift-complete';

/** The model's name on the Hugging Face hub, or the absolute path of a folder that holds it. */
export function modelOf({ env }: Project): string {
  const model = env.NIGHTSHIFT_MODEL || DEFAULT_MODEL;
  return statSync(model, { throwIfNoEntry: false })?.isDirectory() ? resolve(model) : model;
}

export function modelCacheOf({ env, global }: Project): RecordFolder {
  return new RecordFolder(resolve(env.NIGHTSHIFT_MODEL_CACHE || global.path('models')));
}

export function modelFolderOf(project: Project): string {
  return resolve(modelCacheOf(project).root, modelOf(project));
}

export function isModelOnDisk(project: Project): boolean {
  return modelFolderOf(project) === modelOf(project) || existsSync(join(modelFolderOf(project), COMPLETE));
}
