/** More than are ever on their way to the page and back at once. */
const MOST_SPARE = 48;
const LEAST_BYTES = 1024;

/**
 * Buffers that go round between the worker and the page. The system must first map every page of a new one, which made a
 * copy of 600 kB take 25 times as long as into a used one.
 */
export class BufferPool {
  #spare: ArrayBuffer[] = [];

  /** It has at least that many bytes, and may hold anything. */
  readonly take = (bytes: number): ArrayBuffer => {
    const size = 2 ** Math.ceil(Math.log2(Math.max(bytes, LEAST_BYTES)));
    const index = this.#spare.findLastIndex(({ byteLength }) => byteLength === size);
    return (index < 0 ? undefined : this.#spare.splice(index, 1)[0]) ?? new ArrayBuffer(size);
  };

  give(buffer: ArrayBufferLike): void {
    if (this.#spare.push(buffer as ArrayBuffer) > MOST_SPARE) this.#spare.shift();
  }

  /** All that it has, for the other side. */
  drain(): ArrayBuffer[] {
    return this.#spare.splice(0);
  }
}
