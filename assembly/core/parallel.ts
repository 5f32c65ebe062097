// Runs a job over blocks of work on every thread. A job writes only what its block owns, and no result may depend
// on which thread took which block.
import { Battle, BLOCK, Crew, Desk, PATIENCE_SECONDS } from "../generated/layout";
import { deskOf, enter } from "./enter";
import { now } from "./host";

export type Job = (battle: Battle, block: i32, desk: Desk) => void;

/** Long enough to bridge the gap between two jobs, and short enough to be harmless with more threads than cores. */
const SPINS = 20000;

export function blocksOf(units: i32): i32 {
  return (units + BLOCK - 1) / BLOCK;
}

/** The end of a block, among that many units. */
export function blockEnd(block: i32, units: i32): i32 {
  return min((block + 1) * BLOCK, units);
}

export function parallel(battle: Battle, blocks: i32, job: Job): void {
  const isTimed = battle.timed && blocks >= 8;
  const start = isTimed ? now() : 0;
  share(battle, blocks, job);
  if (isTimed) battle.sharedMs += now() - start;
}

function share(battle: Battle, blocks: i32, job: Job): void {
  if (battle.crew === 0 || blocks < 2) {
    const desk = deskOf(battle, 0);
    for (let block = 0; block < blocks; block++) job(battle, block, desk);
    return;
  }
  const crew = changetype<Crew>(<usize>battle.crew);
  crew.battle = <u32>changetype<usize>(battle);
  crew.job = <u32>changetype<usize>(job);
  crew.blocks = blocks;
  atomic.store<i32>(crew.unfinishedAddress, blocks);
  atomic.store<i32>(crew.unclaimedAddress, blocks);
  atomic.add<i32>(crew.signalAddress, 1);
  if (atomic.load<i32>(crew.asleepAddress) > 0) atomic.notify(crew.signalAddress, -1);
  work(crew, 0);
  awaitBlocks(crew);
}

/** A helper thread's whole stay in the kernel. */
export function help(crew: Crew, thread: i32): void {
  while (true) {
    const signal = atomic.load<i32>(crew.signalAddress);
    if (!atomic.load<i32>(crew.openAddress)) return;
    work(crew, thread);
    if (changesSoon(crew.signalAddress, signal)) continue;
    atomic.add<i32>(crew.asleepAddress, 1);
    atomic.wait<i32>(crew.signalAddress, signal, -1);
    atomic.sub<i32>(crew.asleepAddress, 1);
  }
}

/** Claims shrink as the job runs out: long runs keep a thread's memory together, and short ones even out the end. */
function work(crew: Crew, thread: i32): void {
  while (true) {
    const unclaimed = atomic.load<i32>(crew.unclaimedAddress);
    if (unclaimed === 0) return;
    const claim = (unclaimed >> 6) + 1;
    if (atomic.cmpxchg<i32>(crew.unclaimedAddress, unclaimed, unclaimed - claim) !== unclaimed) continue;

    // The job cannot change while blocks of it are unfinished, so it is read only after the claim.
    const battle = changetype<Battle>(<usize>crew.battle);
    const job = changetype<Job>(<usize>crew.job);
    const first = crew.blocks - unclaimed;
    if (thread > 0) enter(battle, thread);
    for (let block = first; block < first + claim; block++) {
      job(battle, block, deskOf(battle, thread));
      if (atomic.load<i32>(crew.leaderAsleepAddress)) atomic.add<i32>(crew.pulseAddress, 1);
    }
    const wasLast = atomic.sub<i32>(crew.unfinishedAddress, claim) === claim;
    if (wasLast && atomic.load<i32>(crew.leaderAsleepAddress)) atomic.notify(crew.unfinishedAddress, 1);
  }
}

/** The leader waits for blocks, not for threads, so a helper that never got a core holds nothing up. */
function awaitBlocks(crew: Crew): void {
  const NAP_NANOS: i64 = 100_000_000;
  let pulse = atomic.load<i32>(crew.pulseAddress);
  let quietNaps = 0;
  while (true) {
    const unfinished = atomic.load<i32>(crew.unfinishedAddress);
    if (unfinished === 0) return;
    if (atomic.load<i32>(crew.failedAddress)) unreachable();
    if (changesSoon(crew.unfinishedAddress, unfinished)) continue;
    atomic.store<i32>(crew.leaderAsleepAddress, 1);
    atomic.wait<i32>(crew.unfinishedAddress, unfinished, NAP_NANOS);
    atomic.store<i32>(crew.leaderAsleepAddress, 0);

    // A helper that is killed from outside says nothing, so its silence has to count.
    const latest = atomic.load<i32>(crew.pulseAddress);
    quietNaps = latest === pulse ? quietNaps + 1 : 0;
    pulse = latest;
    if (quietNaps > 10 * PATIENCE_SECONDS) atomic.store<i32>(crew.failedAddress, 1);
  }
}

function changesSoon(address: usize, value: i32): bool {
  for (let spin = 0; spin < SPINS; spin++) {
    if (atomic.load<i32>(address) !== value) return true;
  }
  return false;
}
