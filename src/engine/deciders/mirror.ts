/**
 * A batch as a JavaScript policy sees it. The arrays are copies: a policy may keep them, and whatever it then does to
 * them must not reach the kernel's memory, which other battles share.
 */
import { type Observation, observeKeys, type Shape, stored } from "../layout/observations.js";
import { ObservationBatch } from "../layout/policies.js";
import type { Layout } from "../layout/record.js";
import type { Observations, Orders } from "../policies/api.js";
import type { Batch } from "../policies/batch.js";
import type { Column, Columns } from "../snapshot/image.js";

export interface Arrays {
  readonly count: number;
  readonly ids: Int32Array;
  readonly obs: Observations;
  readonly orders: Orders;
  readonly memory: Float32Array;
}

type Pair = readonly [kernel: Column, copy: Column];

/** The kernel's own views of what a decision writes, by the names that a policy knows them by. */
export function outputsOf(batch: Batch): Columns {
  const orders = Object.keys(ObservationBatch.parts.orders.columns).map((name) => [name, batch.orders[name as "turn"]]);
  return { ...Object.fromEntries(orders), radio: batch.messages.at, memory: batch.memory.at };
}

function undeclared(name: string, key: keyof Shape): PropertyDescriptor {
  const declaration = `${key}: ${observeKeys[key] === "switch" ? "true" : "a number above 0"}`;
  return {
    get() {
      throw new Error(`obs.${name} is not declared; add { ${declaration} } to the policy's observe`);
    },
  };
}

export class Mirror {
  #inputs: Pair[] = [];
  #outputs: Pair[] = [];
  /** Making some fifty views costs more than a small squad's decision, so they are kept while they are true. */
  #arrays: Arrays | undefined;
  /** The column of ids moves when this changes, and the others only with the count. */
  #capacity = 0;
  /** The room behind each copy. */
  readonly #rooms = new Map<string, Column>();

  constructor(
    private readonly batch: Batch,
    private readonly shape: Shape,
  ) {}

  /** Copies out a batch that has been observed. */
  read(): Arrays {
    const { count, capacity } = this.batch;
    if (this.#arrays?.count !== count || this.#capacity !== capacity) this.#arrays = this.#makeArrays();
    this.#capacity = capacity;
    for (const [kernel, copy] of this.#inputs) copy.set(kernel);
    for (const [kernel, copy] of this.#outputs) copy.set(kernel);
    return this.#arrays;
  }

  /** Copies the orders and the memory back. */
  write(): void {
    for (const [kernel, copy] of this.#outputs) kernel.set(copy);
  }

  #copyOf(path: string, kernel: Column, pairs: Pair[]): Column {
    let room = this.#rooms.get(path);
    if (!room || room.length < kernel.length) {
      room = new (kernel.constructor as new (length: number) => Column)(Math.ceil(1.25 * kernel.length));
      this.#rooms.set(path, room);
    }
    const copy = room.subarray(0, kernel.length);
    if (kernel.length > 0) pairs.push([kernel, copy]);
    return copy;
  }

  #observation(name: string, { columns = {} }: Layout): object {
    const table = this.batch[name as never] as Columns & { size: never };
    const copy = (column: string) => this.#copyOf(`${name}.${column}`, table[column] as Column, this.#inputs);
    if ("at" in columns) return copy("at");
    const copies = Object.fromEntries(Object.keys(columns).map((column) => [column, copy(column)]));
    return Object.freeze(name === "self" ? copies : { ...copies, size: table.size });
  }

  #makeArrays(): Arrays {
    const { batch, shape } = this;
    [this.#inputs, this.#outputs] = [[], []];
    const isDeclared = ({ key }: Observation) => key === undefined || shape[key];
    const obs = {};
    for (const [name, observation] of stored) {
      const property = isDeclared(observation)
        ? { value: this.#observation(name, observation.layout), enumerable: true }
        : undeclared(name, observation.key as keyof Shape);
      Object.defineProperty(obs, name, property);
    }
    const outputs = Object.entries(outputsOf(batch));
    const { memory, ...orders } = Object.fromEntries(
      outputs.map(([name, kernel]) => [name, this.#copyOf(name, kernel, this.#outputs)]),
    );
    const ids = this.#copyOf("ids", batch.id, this.#inputs);
    // Frozen, so that `orders.fire = 1` is an error and not an order that nobody hears.
    return {
      count: batch.count,
      ids,
      obs: Object.freeze(obs),
      orders: Object.freeze(orders),
      memory,
    } as unknown as Arrays;
  }
}
