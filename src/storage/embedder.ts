import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type * as Transformers from '@huggingface/transformers';
import { messageOf, UserError } from '../core/errors';
import { withLock } from './lock';
import { COMPLETE, isModelOnDisk, modelCacheOf, modelFolderOf, modelOf } from './model-files';
import { loadNative } from './native';
import type { Project } from './project';
import { parseObject, readIfThere } from './record-folder';
import { writeText } from './write';

// About 250 tokens. The start of an entry says what it is about, and cost grows faster than length.
const LONGEST_TEXT = 1000;
const BATCH_CHARACTERS = 4000;

export interface Embedder {
  embedEntries(texts: string[]): Promise<Float32Array[]>;
  embedQuery(text: string): Promise<Float32Array>;
  unload(): Promise<void>;
}

export type DownloadProgress = (share: number) => void;

/** Loads the model, downloading it first if it is not on disk. */
export async function loadEmbedder(project: Project, onDownload?: DownloadProgress): Promise<Embedder> {
  const { pipeline, env } = loadNative<typeof Transformers>('transformers');
  const [model, folder, cache] = [modelOf(project), modelFolderOf(project), modelCacheOf(project)];
  env.cacheDir = cache.root;
  const load = async (source: string): Promise<Transformers.FeatureExtractionPipeline> => {
    const hasOnlyFullWeights =
      existsSync(join(folder, 'onnx/model.onnx')) && !existsSync(join(folder, 'onnx/model_quantized.onnx'));
    const progress = (event: Transformers.ProgressInfo): void =>
      void (event.status === 'progress_total' && onDownload?.(event.progress / 100));
    // Loading by folder keeps the library off the network once the files are there.
    env.allowRemoteModels = source !== folder;
    return pipeline('feature-extraction', source, {
      dtype: hasOnlyFullWeights ? 'fp32' : 'q8',
      session_options: { intraOpNumThreads: Math.min(4, availableParallelism()) },
      progress_callback: source === folder ? undefined : progress,
    });
  };
  const download = async (): Promise<Transformers.FeatureExtractionPipeline> => {
    const loaded = await load(model);
    writeText(cache, join(model, COMPLETE), '');
    return loaded;
  };
  try {
    return embedderOn(
      isModelOnDisk(project) ? await load(folder) : await withLock(project.global, 'model', download),
      model,
      folder,
    );
  } catch (error) {
    throw new UserError(
      `the model ${model} could not be ${isModelOnDisk(project) ? 'loaded' : 'downloaded'} (${messageOf(error).slice(0, 200)})`,
      { cause: error },
    );
  }
}

function embedderOn(extract: Transformers.FeatureExtractionPipeline, model: string, folder: string): Embedder {
  // A model must be pooled and prompted as it was trained.
  const stated = parseObject<{ pooling_mode_cls_token?: boolean }>(
    readIfThere(join(folder, '1_Pooling/config.json')),
  )?.pooling_mode_cls_token;
  const pooling = (stated ?? /granite|gte-modernbert|bge-|arctic/i.test(model)) ? 'cls' : 'mean';
  const [queryPrefix, entryPrefix] = /nomic|modernbert-embed/i.test(model)
    ? ['search_query: ', 'search_document: ']
    : /\be5-/i.test(model)
      ? ['query: ', 'passage: ']
      : ['', ''];
  const embed = async (texts: string[]): Promise<Float32Array[]> => {
    const { data, dims } = await extract(texts, { pooling, normalize: true });
    const size = dims.at(-1) ?? 0;
    return texts.map((_, index) => (data as Float32Array).slice(index * size, (index + 1) * size));
  };
  return {
    async embedEntries(texts) {
      const inputs = texts.map((text) => entryPrefix + text.replace(/\s+/g, ' ').slice(0, LONGEST_TEXT));
      const vectors: Float32Array[] = [];
      while (vectors.length < inputs.length) {
        const size = Math.min(32, Math.ceil(BATCH_CHARACTERS / ((inputs[vectors.length]?.length ?? 0) + 1)));
        vectors.push(...(await embed(inputs.slice(vectors.length, vectors.length + size))));
      }
      return vectors;
    },
    embedQuery: async (text) => (await embed([queryPrefix + text.slice(0, LONGEST_TEXT)]))[0] ?? new Float32Array(),
    unload: () => extract.dispose(),
  };
}
