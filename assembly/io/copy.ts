// Copies of columns for snapshots, made by all threads.
import { enter } from "../core/enter";
import { parallelWith } from "../core/parallel";
import { Battle, Copying, ThreadScratch } from "../generated/layout";

const JOB_ROWS = 16384;

function share(battle: Battle, job: (battle: Battle, block: i32, scratch: ThreadScratch, copy: Copying) => void): void {
  parallelWith<Copying>(battle, (battle.copying.rows + JOB_ROWS - 1) / JOB_ROWS, battle.copying, job);
}

/** Copies the column that `battle.copying` describes as it is, and up to 15 bytes more. */
export function copyBytes(battle: Battle): void {
  enter(battle);
  share(battle, (_battle: Battle, job: i32, _scratch: ThreadScratch, copy: Copying): void => {
    const from = <usize>copy.from;
    const to = <usize>copy.to;
    const end = <usize>min((job + 1) * JOB_ROWS, copy.rows) * copy.width;
    for (let at = <usize>(job * JOB_ROWS) * copy.width; at < end; at += 16) v128.store(to + at, v128.load(from + at));
  });
}

/** Copies its rows in `order`, if there is one. Given `ids`, its values are slots, and become the ids of their tanks. */
export function gatherRows(battle: Battle): void {
  enter(battle);
  share(battle, (_battle: Battle, job: i32, _scratch: ThreadScratch, copy: Copying): void => {
    const first = job * JOB_ROWS;
    const end = min(first + JOB_ROWS, copy.rows);
    if (copy.width === 1) gather<u8>(copy, first, end);
    else if (copy.width === 2) gather<u16>(copy, first, end);
    else if (copy.width === 4) gather<u32>(copy, first, end);
    else gather<u64>(copy, first, end);
    const ids = <usize>copy.ids;
    for (let row = first; ids !== 0 && row < end; row++) {
      const at = <usize>copy.to + 4 * <usize>row;
      if (load<i32>(at) >= 0) store<i32>(at, load<i32>(ids + 4 * <usize>load<i32>(at)));
    }
  });
}

function gather<T>(copy: Copying, first: i32, end: i32): void {
  const from = <usize>copy.from;
  const to = <usize>copy.to;
  const order = <usize>copy.order;
  for (let row = <usize>first; row < <usize>end; row++) {
    const source = order === 0 ? row : <usize>load<u32>(order + 4 * row);
    store<T>(to + row * sizeof<T>(), load<T>(from + source * sizeof<T>()));
  }
}
