import { roundUp } from "../layout/record.js";

export interface Block {
  address: number;
  size: number;
}

/** A cache line, so that no two threads' blocks share one. */
export const ALIGNMENT = 64;

/** Hands out ranges of addresses, first fit, and joins them again as they come back. */
export class Allocator {
  /** In order of address; no two touch, and none touches `top`. */
  readonly #gaps: Block[] = [];
  /** Everything from here up is free. */
  top: number;

  constructor(start: number) {
    this.top = start;
  }

  take(bytes: number): Block {
    const size = roundUp(bytes, ALIGNMENT);
    const index = this.#gaps.findIndex((gap) => gap.size >= size);
    const gap = this.#gaps[index];
    if (!gap) {
      this.top += size;
      return { address: this.top - size, size };
    }
    if (gap.size === size) this.#gaps.splice(index, 1);
    else this.#gaps[index] = { address: gap.address + size, size: gap.size - size };
    return { address: gap.address, size };
  }

  giveBack(block: Block): void {
    let start = block.address;
    let end = start + block.size;
    let index = this.#gaps.findLastIndex((gap) => gap.address < start) + 1;
    const after = this.#gaps[index];
    if (after?.address === end) {
      end += after.size;
      this.#gaps.splice(index, 1);
    }
    const before = this.#gaps[index - 1];
    if (before && before.address + before.size === start) {
      start = before.address;
      this.#gaps.splice(--index, 1);
    }
    if (end === this.top) this.top = start;
    else this.#gaps.splice(index, 0, { address: start, size: end - start });
  }
}
