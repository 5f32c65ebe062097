// Missiles come and go, while an environment's arrays have a fixed shape. So a missile takes a seat, which is an agent,
// when it is first observed, and keeps it to its end. Each team has a bench of seats for each weapon, taken in turn.
import { Environment, ObservationBatch } from "../generated/layout";

function seatingOf(environment: Environment, episode: i32, bench: i32): i32 {
  return episode * environment.benches.count + bench;
}

export function emptySeats(environment: Environment, episode: i32): void {
  for (let bench = 0; bench < environment.benches.count; bench++) {
    environment.seatings.taken[seatingOf(environment, episode, bench)] = 0;
    environment.seatings.next[seatingOf(environment, episode, bench)] = 0;
  }
}

/** The agent that a missile had when it was last observed, or -1. */
export function seatOf(environment: Environment, episode: i32, missile: i32): i32 {
  const rows = environment.rows;
  const firstRow = episode * environment.agents.count;
  for (let bench = 0; bench < environment.benches.count; bench++) {
    let low = firstRow + environment.benches.first[bench];
    let high = low + environment.seatings.taken[seatingOf(environment, episode, bench)];
    while (low < high) {
      const middle = (low + high) >> 1;
      const seated = rows.missile[firstRow + rows.seated[middle]];
      if (seated === missile) return rows.seated[middle];
      if (seated < missile) low = middle + 1;
      else high = middle;
    }
  }
  return -1;
}

/**
 * Finds seats for the rows of an observed batch that have none. A seat that was active in this step has yet to tell of
 * its missile's end, so it is not free. With no seat free, a missile flies by the built-in rules for now.
 */
export function seatNewcomers(environment: Environment, episode: i32, batch: ObservationBatch): void {
  const benches = environment.benches;
  const rows = environment.rows;
  const firstRow = episode * environment.agents.count;
  for (let bench = 0; bench < benches.count; bench++) {
    if (benches.squad[bench] !== batch.squad) continue;
    const seating = seatingOf(environment, episode, bench);
    const first = benches.first[bench];
    let untried = benches.seats[bench];
    let taken = 0;
    for (let row = 0; row < batch.count; row++) {
      if (batch.self.team[row] !== benches.team[bench]) continue;
      for (; batch.agent[row] < 0 && untried > 0; untried--) {
        const seat = environment.seatings.next[seating];
        environment.seatings.next[seating] = (seat + 1) % benches.seats[bench];
        if (!rows.isActive[firstRow + first + seat]) batch.agent[row] = first + seat;
      }
      if (batch.agent[row] < 0) continue;
      rows.missile[firstRow + batch.agent[row]] = batch.id[row];
      rows.seated[firstRow + first + taken++] = batch.agent[row];
    }
    environment.seatings.taken[seating] = taken;
  }
}
