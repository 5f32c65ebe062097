import { offsetsOf } from "../layout/record.js";
import { Crew } from "../layout/work.js";

/** The index of each of the crew's fields, in an `Int32Array` over it. */
export const Signal = Object.fromEntries(
  offsetsOf(Crew).fields.map(({ name, offset }) => [name, offset / 4]),
) as Record<keyof typeof Crew.fields, number>;

export const CREW_BYTES = offsetsOf(Crew).size;

export function signalsAt(memory: WebAssembly.Memory, address: number): Int32Array {
  return new Int32Array(memory.buffer, address, CREW_BYTES / 4);
}

/** What a helper thread is started with. */
export interface Briefing {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  crew: number;
  thread: number;
}
