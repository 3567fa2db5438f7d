import { dirname } from 'node:path';
import type * as Lance from '@lancedb/lancedb';
import { hashOf } from '../core/hash';
import { loadNative } from './native';
import type { RecordFolder } from './record-folder';

export const SEARCH_INDEX = 'index/search';
const TABLE = 'entries';
const KEYS_A_CONDITION = 2000;

export interface IndexRow {
  /** Stands for one wording of one entry, in hexadecimal. */
  key: string;
  kind: string;
  tier: string;
  /** The entry's search terms, joined by spaces. */
  terms: string;
  vector: Float32Array;
}

/** Rows as LanceDB hands them out, which it takes back far sooner than objects. */
export type StoredRows = Awaited<ReturnType<Lance.Query['toArrow']>>;

export interface KeyedHit {
  key: string;
  score: number;
}

function hasKeyIn(keys: string[]): string {
  return `key IN ('${keys.filter((key) => /^[0-9a-f]+$/.test(key)).join("','")}')`;
}

/** The LanceDB table of one embedding model. It is derived: deleting it loses nothing. */
export class LanceIndex {
  private constructor(
    private readonly lance: typeof Lance,
    private readonly connection: Lance.Connection,
    private table: Lance.Table | undefined,
  ) {}

  static folderFor(model: string): string {
    return `${SEARCH_INDEX}/${hashOf(model, 12)}`;
  }

  static async open(folder: RecordFolder, model: string): Promise<LanceIndex> {
    process.env.LANCE_LOG ??= 'off';
    const lance = loadNative<typeof Lance>('lancedb');
    const connection = await lance.connect(dirname(folder.prepare(`${LanceIndex.folderFor(model)}/${TABLE}.lance`)));
    const exists = (await connection.tableNames()).includes(TABLE);
    return new LanceIndex(lance, connection, exists ? await connection.openTable(TABLE) : undefined);
  }

  async keys(): Promise<string[]> {
    return this.table ? [...((await this.table.query().select(['key']).toArrow()).getChild('key') ?? [])] : [];
  }

  async rows(): Promise<StoredRows | undefined> {
    return this.table?.query().toArrow();
  }

  /** The vectors of at least these keys. */
  async vectors(keys: string[]): Promise<Map<string, Float32Array>> {
    const query = keys.length > 0 ? this.table?.query().select(['key', 'vector']) : undefined;
    const vectors = new Map<string, Float32Array>();
    for await (const batch of (keys.length > KEYS_A_CONDITION ? query : query?.where(hasKeyIn(keys))) ?? []) {
      const values = batch.getChild('vector')?.getChildAt(0)?.toArray() as Float32Array;
      const size = values.length / batch.numRows;
      for (const [row, key] of [...(batch.getChild('key') ?? [])].entries())
        vectors.set(key as string, values.subarray(row * size, (row + 1) * size));
    }
    return vectors;
  }

  async add(rows: IndexRow[] | StoredRows): Promise<void> {
    const data = Array.isArray(rows) ? rows.map((row) => ({ ...row, vector: Array.from(row.vector) })) : rows;
    if (this.table) await this.table.add(data);
    else this.table = await this.connection.createTable(TABLE, data);
  }

  async remove(keys: string[]): Promise<void> {
    for (let at = 0; at < keys.length; at += KEYS_A_CONDITION)
      await this.table?.delete(hasKeyIn(keys.slice(at, at + KEYS_A_CONDITION)));
  }

  /** Brings the BM25 index up to date, merges small files and deletes old versions, so that disk use follows the live data. */
  async compact(): Promise<void> {
    if (!this.table) return;
    if ((await this.table.listIndices()).length === 0) {
      const config = this.lance.Index.fts({
        baseTokenizer: 'whitespace',
        stem: false,
        removeStopWords: false,
        asciiFolding: false,
        withPosition: false,
        maxTokenLength: 200,
      });
      await this.table.createIndex('terms', { config });
    }
    // Only the holder of the index lock writes, so nothing unverified can be in use.
    await this.table.optimize({ cleanupOlderThan: new Date(Date.now() + 1000), deleteUnverified: true });
  }

  /** `filter` holds a kind and a tier from the fixed lists, never free text. */
  async search(
    terms: string[],
    vector: Float32Array,
    limit: number,
    filter: { kind?: string; tier?: string },
  ): Promise<[keyword: KeyedHit[], vector: KeyedHit[]]> {
    const { table } = this;
    if (!table) return [[], []];
    const condition = Object.entries(filter)
      .flatMap(([column, value]) => (value && /^\w+$/.test(value) ? `${column} = '${value}'` : []))
      .join(' AND ');
    const run = async (
      query: Lance.Query | Lance.VectorQuery,
      column: string,
      toScore: (value: number) => number,
    ): Promise<KeyedHit[]> => {
      const rows = await (condition ? query.where(condition) : query).select(['key', column]).limit(limit).toArray();
      return rows.map((row: Record<string, unknown>) => ({ key: String(row.key), score: toScore(Number(row[column])) }));
    };
    return Promise.all([
      terms.length === 0
        ? []
        : run(
            table.query().fullTextSearch(new this.lance.MatchQuery([...new Set(terms)].join(' '), 'terms')),
            '_score',
            (score) => score,
          ),
      run(table.vectorSearch(vector).distanceType('dot'), '_distance', (distance) => 1 - distance),
    ]);
  }

  close(): void {
    this.table?.close();
    this.connection.close();
  }
}
