// Runs a job over blocks of work on every thread. A job writes only what its block owns, and no result may depend
// on which thread took which block.

import { Battle, BLOCK, PATIENCE_SECONDS, SHARE_BYTES, ThreadScratch, Threads, WorkerPool } from "../generated/layout";
import { enter, threadScratch } from "./enter";
import { now } from "./host";

export type Job = (battle: Battle, block: i32, scratch: ThreadScratch) => void;
/** A job that needs to know more than its block. The context is a record or column of the battle's. */
export type JobWith<Context> = (battle: Battle, block: i32, scratch: ThreadScratch, context: Context) => void;
export type JobOver<Context> = (context: Context, block: i32, scratch: ThreadScratch) => void;

if (BLOCK > 256 || BLOCK < 64 || (BLOCK & (BLOCK - 1)) !== 0)
  ERROR("A lane fits a byte and a mask, and lists of 64 fit a block");

export function blocksOf(units: i32): i32 {
  return (units + BLOCK - 1) / BLOCK;
}

/** The end of a block, among that many units. */
export function blockEnd(block: i32, units: i32): i32 {
  return min((block + 1) * BLOCK, units);
}

/** A single block is run on the spot. That takes 4% off a step of the small tasks. */
export function parallel(battle: Battle, blocks: i32, job: Job): void {
  if (blocks === 1) job(battle, 0, threadScratch());
  else shareTimed(battle.threads, changetype<usize>(battle), blocks, changetype<usize>(job), 0);
}

export function parallelWith<Context>(battle: Battle, blocks: i32, context: Context, job: JobWith<Context>): void {
  if (blocks === 1) job(battle, 0, threadScratch(), context);
  else
    shareTimed(battle.threads, changetype<usize>(battle), blocks, changetype<usize>(job), changetype<usize>(context));
}

/** For work that belongs to no battle. */
export function parallelOver<Context>(threads: Threads, blocks: i32, context: Context, job: JobOver<Context>): void {
  shareTimed(threads, 0, blocks, changetype<usize>(job), changetype<usize>(context));
}

/** For a sum of whole numbers, which no order of adding changes. */
export function addAtomically(address: usize, value: f64): void {
  while (true) {
    const before = atomic.load<u64>(address);
    if (atomic.cmpxchg<u64>(address, before, reinterpret<u64>(reinterpret<f64>(before) + value)) === before) return;
  }
}

function run(job: usize, battle: usize, block: i32, scratch: ThreadScratch, context: usize): void {
  if (context === 0) changetype<Job>(job)(changetype<Battle>(battle), block, scratch);
  else if (battle === 0) changetype<JobOver<usize>>(job)(context, block, scratch);
  else changetype<JobWith<usize>>(job)(changetype<Battle>(battle), block, scratch, context);
}

function shareTimed(threads: Threads, battle: usize, blocks: i32, job: usize, context: usize): void {
  if (blocks > 1) threads.barriers++;
  const isTimed = threads.timed && blocks >= 8;
  const start = isTimed ? now() : 0;
  share(threads, battle, blocks, job, context);
  if (isTimed) threads.sharedMs += now() - start;
}

function share(threads: Threads, battle: usize, blocks: i32, job: usize, context: usize): void {
  if (threads.pool === 0 || blocks < 2) {
    const scratch = changetype<ThreadScratch>(<usize>threads.scratch[0]);
    for (let block = 0; block < blocks; block++) run(job, battle, block, scratch, context);
    return;
  }
  const pool = changetype<WorkerPool>(<usize>threads.pool);
  pool.threads = <u32>changetype<usize>(threads);
  pool.battle = <u32>battle;
  pool.job = <u32>job;
  pool.context = <u32>context;
  pool.blocks = blocks;
  atomic.store<i32>(pool.unfinishedAddress, blocks);
  for (let share = 0; share < pool.shares; share++)
    atomic.store<i32>(unclaimedOf(pool, share), shareEnd(pool, share) - shareEnd(pool, share - 1));
  atomic.add<i32>(pool.signalAddress, 1);
  if (atomic.load<i32>(pool.asleepAddress) > 0) atomic.notify(pool.signalAddress, -1);
  const longestMs = work(pool, 0);
  threads.indivisibleMs += longestMs;
  awaitBlocks(pool);
}

/** A helper thread's whole stay in the kernel. */
export function help(pool: WorkerPool, thread: i32): void {
  while (true) {
    const signal = atomic.load<i32>(pool.signalAddress);
    if (!atomic.load<i32>(pool.openAddress)) return;
    work(pool, thread);
    if (changesSoon(pool, pool.signalAddress, signal)) continue;
    atomic.add<i32>(pool.asleepAddress, 1);
    atomic.wait<i32>(pool.signalAddress, signal, -1);
    atomic.sub<i32>(pool.asleepAddress, 1);
  }
}

function unclaimedOf(pool: WorkerPool, share: i32): usize {
  return pool.unclaimedAddress + <usize>share * SHARE_BYTES;
}

function shareEnd(pool: WorkerPool, share: i32): i32 {
  return <i32>((<i64>pool.blocks * (share + 1)) / pool.shares);
}

/**
 * Work stealing. A thread has the same share of every job, whose units it then finds in its own cache, and goes on to
 * what is left of the others'. Against one queue for all, that gains up to 15% on 2 threads, and 30% on 16.
 * For a leader that times its battle, it gives the longest that a block took.
 */
function work(pool: WorkerPool, thread: i32): f64 {
  let longestMs: f64 = 0;
  for (let turn = 0; turn < pool.shares; turn++)
    longestMs = max(longestMs, workOff(pool, thread, (thread + turn) % pool.shares));
  return longestMs;
}

/** Claims shrink as the share runs out: long runs keep a thread's memory together, and short ones even out the end. */
function workOff(pool: WorkerPool, thread: i32, share: i32): f64 {
  let longestMs: f64 = 0;
  let claimed = 0;
  while (true) {
    const unclaimed = atomic.load<i32>(unclaimedOf(pool, share));
    if (unclaimed === 0) break;
    const claim = (unclaimed >> 4) + 1;
    if (atomic.cmpxchg<i32>(unclaimedOf(pool, share), unclaimed, unclaimed - claim) !== unclaimed) continue;

    // The job cannot change while blocks of it are unfinished, so it is read only after the claim.
    const threads = changetype<Threads>(<usize>pool.threads);
    const scratch = changetype<ThreadScratch>(<usize>threads.scratch[thread]);
    const battle = <usize>pool.battle;
    const job = <usize>pool.job;
    const context = <usize>pool.context;
    const first = shareEnd(pool, share) - unclaimed;
    if (thread > 0 && battle !== 0 && claimed === 0) enter(changetype<Battle>(battle), thread);
    for (let block = first; block < first + claim; block++) {
      const isTimed = thread === 0 && threads.timesBlocks !== 0;
      const start = isTimed ? now() : 0;
      run(job, battle, block, scratch, context);
      if (isTimed) longestMs = max(longestMs, now() - start);
      if (atomic.load<i32>(pool.leaderAsleepAddress)) atomic.add<i32>(pool.heartbeatAddress, 1);
    }
    claimed += claim;
  }
  const wasLast = claimed > 0 && atomic.sub<i32>(pool.unfinishedAddress, claimed) === claimed;
  if (wasLast && atomic.load<i32>(pool.leaderAsleepAddress)) atomic.notify(pool.unfinishedAddress, 1);
  return longestMs;
}

/** The leader waits for blocks, not for threads, so a helper that never got a core holds nothing up. */
function awaitBlocks(pool: WorkerPool): void {
  const NAP_NANOS: i64 = 100_000_000;
  let heartbeat = atomic.load<i32>(pool.heartbeatAddress);
  let quietNaps = 0;
  while (true) {
    const unfinished = atomic.load<i32>(pool.unfinishedAddress);
    if (unfinished === 0) return;
    if (atomic.load<i32>(pool.failedAddress)) unreachable();
    if (changesSoon(pool, pool.unfinishedAddress, unfinished)) continue;
    atomic.store<i32>(pool.leaderAsleepAddress, 1);
    atomic.wait<i32>(pool.unfinishedAddress, unfinished, NAP_NANOS);
    atomic.store<i32>(pool.leaderAsleepAddress, 0);

    // A helper that is killed from outside says nothing, so its silence has to count.
    const latest = atomic.load<i32>(pool.heartbeatAddress);
    quietNaps = latest === heartbeat ? quietNaps + 1 : 0;
    heartbeat = latest;
    if (quietNaps > 10 * PATIENCE_SECONDS) atomic.store<i32>(pool.failedAddress, 1);
  }
}

function changesSoon(pool: WorkerPool, address: usize, value: i32): bool {
  for (let spin = 0, spins = pool.spins; spin < spins; spin++) {
    if (atomic.load<i32>(address) !== value) return true;
  }
  return false;
}
