import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pipeline } from '@huggingface/transformers';
import { mean, median } from 'simple-statistics';
import { dot, VectorIndex } from '../../src/core/knowledge/vector-index';
import { WITH_MODEL } from '../support/embedding-model';
import { parseLines, printTable, share } from '../support/public-data';
import { scratchFolder } from '../support/scratch';
import { installPeer } from './peers';
import { generatedStore } from './stores';
import { against, ms, timeCalls } from './timing';

const LANCEDB = '@lancedb/lancedb@0.40.0';
const SIZES = [
  [200, 1000],
  [1, 10_000],
  [20_000, 100_000],
];

/** The store's own vectors and terms, so that both sides search the same data. */
async function rowsOf(lancedb, store) {
  const folder = store.path('.nightshift/index/search');
  const connection = await lancedb.connect(
    path.join(
      folder,
      fs.readdirSync(folder).find((name) => name !== 'synced'),
    ),
  );
  const rows = await (await connection.openTable('entries')).query().toArray();
  return rows.map(({ terms, vector }) => ({ text: terms, vector: [...vector] }));
}

async function stockHybrid(lancedb, rows, queries) {
  const table = await (await lancedb.connect(scratchFolder())).createTable('stock', rows);
  await table.createIndex('text', { config: lancedb.Index.fts() });
  const reranker = await lancedb.rerankers.RRFReranker.create();
  const time = () =>
    timeCalls(queries, ({ text, vector }) =>
      table.query().fullTextSearch(text).nearestTo(vector).rerank(reranker).limit(10).toArray(),
    );
  const flat = await time();
  await table.createIndex('vector');
  return [flat, await time()];
}

function recall(rows, queries) {
  const vectors = rows.map(({ vector }) => Float32Array.from(vector));
  const index = new VectorIndex(vectors);
  const found = queries.map(({ vector }) => {
    const tenth = Float64Array.from(vectors, (other) => dot(vector, other))
      .sort()
      .at(-10);
    return index.search(vector, 10).filter(({ score }) => score >= tenth).length;
  });
  return share(mean(found), 10);
}

export async function search(data) {
  process.env.LANCE_LOG = 'off';
  const lancedb = createRequire(__filename)(path.join(installPeer('lancedb', `${LANCEDB} apache-arrow@18`), '@lancedb/lancedb'));
  const texts = data
    .retrieval('cosqa-dev')
    .queries.slice(0, 200)
    .map(({ text }) => text);
  const stores = SIZES.map((size) => generatedStore(data, ...size));
  const embed = await pipeline('feature-extraction', path.join(WITH_MODEL.NIGHTSHIFT_MODEL_CACHE, WITH_MODEL.NIGHTSHIFT_MODEL), {
    dtype: 'q8',
  });
  const queries = [];
  for (const text of texts) queries.push({ text, vector: (await embed(text, { pooling: 'mean', normalize: true })).data });
  await embed.dispose();

  const table = [];
  for (const [index, store] of stores.entries()) {
    const answers = parseLines(store.run(['kb', 'search', '--stdin', '--json'], { input: `${texts.join('\n')}\n` }).stdout);
    const own = median(answers.map((answer) => answer.ms - answer.embedMs));
    const rows = await rowsOf(lancedb, store);
    const [flat, indexed] = await stockHybrid(lancedb, rows, queries);
    table.push([
      SIZES[index][1].toLocaleString('en'),
      ms(flat),
      ms(indexed),
      against(own, flat),
      `${(own / indexed).toFixed(2)}×`,
      ms(median(answers.map((answer) => answer.ms))),
      recall(rows, queries),
    ]);
  }
  printTable(
    `Warm search, beside ${LANCEDB}`,
    [
      'Entries',
      'Stock LanceDB hybrid',
      'With an IVF index',
      'Ours, against stock',
      'Against IVF',
      'Ours with embedding',
      'Of the exact top 10',
    ],
    table,
  );
}
