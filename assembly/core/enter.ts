// An engine may check every memory access against the memory's size, and a column's address would cost one more
// access each time it is used. So a thread copies the addresses of the busiest columns into globals on its way in.
// They mean nothing once it has left: every export starts with `enter`, and a build with assertions checks that.
import { Battle, pointAtBattle, ThreadScratch } from "../generated/layout";

let entered: usize = 0;
let ownScratch: usize = 0;

export function scratchOf(battle: Battle, thread: i32): ThreadScratch {
  return changetype<ThreadScratch>(<usize>battle.threads.scratch[thread]);
}

export function enter(battle: Battle, thread: i32 = 0): void {
  entered = changetype<usize>(battle);
  pointAtBattle(battle);
  ownScratch = changetype<usize>(scratchOf(battle, thread));
}

export function enteredBattle(): Battle {
  return changetype<Battle>(entered);
}

/** For a search deep in code that has no other need of it. */
export function threadScratch(): ThreadScratch {
  return changetype<ThreadScratch>(ownScratch);
}

/** After a table has moved. A trainer's thread is in no battle. */
export function reenter(): void {
  if (entered !== 0) pointAtBattle(changetype<Battle>(entered));
}
