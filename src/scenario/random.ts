/** The one source of random numbers: a hash in integer arithmetic, which every engine does alike. */

const TWO_TO_32 = 0x1_0000_0000;

/** The kernel draws with the same; see assembly/math/random.ts. */
export const randomConstants = { GOLDEN: 0x9e3779b9 | 0, FIRST_MIXER: 0x21f0aaad, SECOND_MIXER: 0x735a2d97 };
const { GOLDEN, FIRST_MIXER, SECOND_MIXER } = randomConstants;

/** Scrambles 32 bits one to one, and keeps 0 as 0. */
export function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), FIRST_MIXER);
  bits = Math.imul(bits ^ (bits >>> 15), SECOND_MIXER);
  return (bits ^ (bits >>> 15)) >>> 0;
}

/** The `index`th draw of a stream, which is itself a stream. */
export function draw(stream: number, index: number): number {
  return mix((stream + Math.imul(index, GOLDEN)) | 0);
}

/** Brings any safe integer to 32 bits. Seeds that already fit are unchanged. */
export function foldSeed(seed: number): number {
  return ((seed % TWO_TO_32) ^ mix(Math.floor(seed / TWO_TO_32))) >>> 0;
}

export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = mix(seed) | 0;
  }

  /** From 0 up to but not including 1. */
  fraction(): number {
    this.#state = (this.#state + GOLDEN) | 0;
    return mix(this.#state) / TWO_TO_32;
  }

  /** A whole number; both ends are included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }
}
