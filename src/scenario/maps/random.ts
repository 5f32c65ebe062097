/** Random numbers from integer arithmetic alone, which every JavaScript engine does alike. */

const TWO_TO_32 = 0x1_0000_0000;

/** Scrambles 32 bits one to one, and keeps 0 as 0. */
function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return (bits ^ (bits >>> 15)) >>> 0;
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
    this.#state = (this.#state + 0x9e3779b9) | 0;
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
