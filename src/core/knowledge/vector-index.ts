import { TopHits, type Filter, type Hit } from './ranking';

const MIN_RESCORED = 500;
const CENTRAL = 100;
const ENOUGH_FOR_A_MEAN = 5000;
const RESCORED_SHARE = 1 / 200;
// A query's smaller components are mostly noise once they are cut to one bit, so only its strongest are compared.
const TELLING_DIMENSIONS = 124;
/** The binary digits of a count of those. */
const DIGITS = 7;

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at += 4)
    sum +=
      (a[at] ?? 0) * (b[at] ?? 0) +
      (a[at + 1] ?? 0) * (b[at + 1] ?? 0) +
      ((a[at + 2] ?? 0) * (b[at + 2] ?? 0) + (a[at + 3] ?? 0) * (b[at + 3] ?? 0));
  return sum;
}

/**
 * Nearest neighbours among unit vectors held in memory. One bit a dimension (which side of the mean) narrows the field,
 * and the closest are then scored exactly. An integer holds that bit for a block of 32 entries, so they are compared at once.
 */
export class VectorIndex {
  private readonly centre: Float32Array;
  /** By block, then by dimension. */
  private readonly sides: Int32Array;
  /** By block: the entries that have a vector. */
  private readonly present: Int32Array;
  /** By block: the entries nearest to the mean. They are close to every query, whichever side they are on. */
  private readonly central: Int32Array;
  /** By block, then by binary digit: in how many dimensions each entry is on the query's side. */
  private readonly counts: Int32Array;

  /** An entry that is not embedded yet has no vector. */
  constructor(private readonly vectors: (Float32Array | undefined)[]) {
    const known = vectors
      .filter((vector) => vector !== undefined)
      .filter((_, at, all) => at % Math.ceil(all.length / ENOUGH_FOR_A_MEAN) === 0);
    const centre = (this.centre = new Float32Array(known[0]?.length ?? 0));
    for (const vector of known)
      for (let at = 0; at < vector.length; at++) centre[at] = (centre[at] ?? 0) + (vector[at] ?? 0) / known.length;
    this.present = this.entriesWhere((index) => vectors[index] !== undefined);
    const nearest = new TopHits(CENTRAL);
    for (const [index, vector] of vectors.entries()) if (vector) nearest.offer(index, dot(centre, vector));
    const central = new Set(nearest.hits.map(({ index }) => index));
    this.central = this.entriesWhere((index) => central.has(index));
    this.counts = new Int32Array(this.present.length * DIGITS);
    const sides = (this.sides = new Int32Array(this.present.length * centre.length));
    for (const [index, vector = []] of vectors.entries()) {
      for (let at = 0, slot = (index >> 5) * centre.length; at < vector.length; at++, slot++)
        sides[slot] = (sides[slot] ?? 0) | (Number((vector[at] ?? 0) > (centre[at] ?? 0)) << index);
    }
  }

  search(query: Float32Array, limit: number, filter?: Filter): Hit[] {
    const rescored = Math.max(MIN_RESCORED, this.vectors.length * RESCORED_SHARE, 2 * limit);
    this.countAgreements(query);
    const allowed = filter ? this.entriesWhere((index) => this.vectors[index] !== undefined && filter(index)) : this.present;
    const closest = this.withHighestCounts(allowed.slice(), rescored);
    const top = new TopHits(limit);
    for (let block = 0; block < closest.length; block++) {
      const candidates = (closest[block] ?? 0) | ((this.central[block] ?? 0) & (allowed[block] ?? 0));
      for (let rest = candidates; rest !== 0; rest &= rest - 1) {
        const index = block * 32 + 31 - Math.clz32(rest & -rest);
        top.offer(index, dot(query, this.vectors[index] ?? query));
      }
    }
    return top.hits;
  }

  private entriesWhere(holds: (index: number) => boolean): Int32Array {
    const set = new Int32Array(Math.ceil(this.vectors.length / 32));
    for (let index = 0; index < this.vectors.length; index++)
      if (holds(index)) set[index >> 5] = (set[index >> 5] ?? 0) | (1 << index);
    return set;
  }

  private countAgreements(query: Float32Array): void {
    const { centre, sides, counts } = this;
    const offsets = centre.map((mean, at) => (query[at] ?? 0) - mean);
    const strongest = [...centre.keys()].sort((a, b) => Math.abs(offsets[b] ?? 0) - Math.abs(offsets[a] ?? 0));
    const size = Math.min(TELLING_DIMENSIONS, centre.length - (centre.length % 4));
    const steps = Int32Array.from(strongest.slice(0, size))
      .sort()
      .map((at) => ((offsets[at] ?? 0) > 0 ? at : ~at));
    for (let from = 0, to = 0; to < counts.length; from += centre.length, to += DIGITS) {
      let [ones, twos, fours, eights, sixteens, thirtyTwos, sixtyFours] = [0, 0, 0, 0, 0, 0, 0];
      // Carry-save addition, four dimensions at a time. Digits kept in an array would take twice as long.
      for (let at = 0; at < size; at += 4) {
        const a = agreement(sides, from, steps[at] ?? 0);
        const b = agreement(sides, from, steps[at + 1] ?? 0);
        const c = agreement(sides, from, steps[at + 2] ?? 0);
        const d = agreement(sides, from, steps[at + 3] ?? 0);
        const first = majority(ones, a, b);
        const second = majority(ones ^ a ^ b, c, d);
        let carry = majority(twos, first, second);
        ones ^= a ^ b ^ c ^ d;
        twos ^= first ^ second;
        carry &= ~(fours ^= carry);
        carry &= ~(eights ^= carry);
        carry &= ~(sixteens ^= carry);
        carry &= ~(thirtyTwos ^= carry);
        sixtyFours ^= carry;
      }
      counts.set([ones, twos, fours, eights, sixteens, thirtyTwos, sixtyFours], to);
    }
  }

  /** The `wanted` entries of `undecided` with the highest counts, and their ties, settled from the top digit down. */
  private withHighestCounts(undecided: Int32Array, wanted: number): Int32Array {
    const { counts } = this;
    const chosen = new Int32Array(undecided.length);
    for (let digit = DIGITS - 1; digit >= 0; digit--) {
      let reach = 0;
      for (let block = 0; block < chosen.length; block++)
        reach += bitCount((chosen[block] ?? 0) | ((undecided[block] ?? 0) & (counts[block * DIGITS + digit] ?? 0)));
      for (let block = 0; block < chosen.length; block++) {
        const ahead = (undecided[block] ?? 0) & (counts[block * DIGITS + digit] ?? 0);
        if (reach < wanted) chosen[block] = (chosen[block] ?? 0) | ahead;
        undecided[block] = reach < wanted ? (undecided[block] ?? 0) ^ ahead : ahead;
      }
    }
    return chosen.map((bits, block) => bits | (undecided[block] ?? 0));
  }
}

function majority(a: number, b: number, c: number): number {
  return (a & b) | (c & (a ^ b));
}

function bitCount(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The entries of a block that are on the query's side. `step` is a dimension, complemented if the query is below the mean. */
function agreement(sides: Int32Array, from: number, step: number): number {
  const flip = step >> 31;
  return (sides[from + (step ^ flip)] ?? 0) ^ flip;
}
