/** Something that happens, for panels to listen to. */
export class Signal<Value = void> {
  readonly #listeners = new Set<(value: Value) => void>();

  /** Gives the way to stop. Panels last as long as the page, and have no need of it. */
  listen(listener: (value: Value) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  emit(value: Value): void {
    for (const listener of this.#listeners) listener(value);
  }
}

/** A value that tells of its changes. */
export class Watched<Value> extends Signal<Value> {
  #value: Value;

  constructor(value: Value) {
    super();
    this.#value = value;
  }

  get value(): Value {
    return this.#value;
  }

  set value(value: Value) {
    if (value === this.#value) return;
    this.#value = value;
    this.emit(value);
  }
}

/** Lets a listener through at most once in that many milliseconds. What it misses is not made up for. */
export function atMostEvery<Value>(milliseconds: number, listener: (value: Value) => void): (value: Value) => void {
  let last = -Infinity;
  return (value) => {
    if (performance.now() - last < milliseconds) return;
    last = performance.now();
    listener(value);
  };
}
