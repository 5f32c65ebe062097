/** Something that happens, for panels to listen to. Panels last as long as the page, so none stops listening. */
export class Signal<Value = void> {
  readonly #listeners: ((value: Value) => void)[] = [];

  listen(listener: (value: Value) => void): void {
    this.#listeners.push(listener);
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
