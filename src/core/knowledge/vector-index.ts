import { TopHits, type Filter, type Hit } from './ranking';

const MIN_RESCORED = 600;
const RESCORED_SHARE = 1 / 80;
const ABSENT = 0xffff;

export function dot(a: Float32Array, b: Float32Array): number {
  let [even, odd] = [0, 0];
  for (let at = 0; at < a.length; at += 2) {
    even += (a[at] ?? 0) * (b[at] ?? 0);
    odd += (a[at + 1] ?? 0) * (b[at + 1] ?? 0);
  }
  return even + odd;
}

/**
 * Nearest neighbours among unit vectors held in memory. One bit a dimension (which side of the mean) narrows the field
 * with a few integer operations an entry; the closest are then scored exactly.
 */
export class VectorIndex {
  private readonly words: number;
  private readonly centre: Float32Array;
  private readonly sketches: Int32Array;
  private readonly distances: Uint16Array;

  /** An entry that is not embedded yet has no vector. */
  constructor(private readonly vectors: (Float32Array | undefined)[]) {
    const present = vectors.filter((vector) => vector !== undefined);
    this.centre = new Float32Array(present[0]?.length ?? 0);
    for (const vector of present)
      for (let at = 0; at < vector.length; at++) this.centre[at] = (this.centre[at] ?? 0) + (vector[at] ?? 0) / present.length;
    this.words = Math.ceil(this.centre.length / 32);
    this.sketches = new Int32Array(vectors.length * this.words);
    this.distances = new Uint16Array(vectors.length);
    for (const [index, vector] of vectors.entries()) if (vector) this.sketches.set(this.sketch(vector), index * this.words);
  }

  search(
    query: Float32Array,
    limit: number,
    filter?: Filter,
    rescored = Math.max(MIN_RESCORED, this.vectors.length * RESCORED_SHARE),
  ): Hit[] {
    const { words, sketches, distances, vectors } = this;
    const own = this.sketch(query);
    const histogram = new Uint32Array(words * 32 + 1);
    for (let index = 0, at = 0; index < distances.length; index++) {
      // Bits are counted in parallel within each word; the byte-wide sums are added up once an entry.
      let [low, high] = [0, 0];
      for (let word = 0; word < words; word++, at++) {
        let bits = (sketches[at] ?? 0) ^ (own[word] ?? 0);
        bits -= (bits >>> 1) & 0x55555555;
        bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
        bits += bits >>> 4;
        low = (low + (bits & 0x000f000f)) | 0;
        high = (high + ((bits >>> 8) & 0x000f000f)) | 0;
      }
      const distance = filter && !filter(index) ? ABSENT : ((low + high) & 0xffff) + ((low + high) >>> 16);
      distances[index] = distance;
      if (distance !== ABSENT) histogram[distance] = (histogram[distance] ?? 0) + 1;
    }
    let cutoff = 0;
    for (let count = histogram[0] ?? 0; count < Math.max(rescored, limit) && cutoff < histogram.length;)
      count += histogram[++cutoff] ?? 0;
    const top = new TopHits(limit);
    for (let index = 0; index < distances.length; index++) {
      const vector = (distances[index] ?? ABSENT) <= cutoff ? vectors[index] : undefined;
      if (vector) top.offer(index, dot(query, vector));
    }
    return top.hits;
  }

  private sketch(vector: Float32Array): Int32Array {
    const bits = new Int32Array(this.words);
    for (let at = 0; at < vector.length; at++)
      bits[at >> 5] = (bits[at >> 5] ?? 0) | (Number((vector[at] ?? 0) > (this.centre[at] ?? 0)) << at);
    return bits;
  }
}
