// What makes a tank's observations unreliable. Each draw is fixed by the seed, the tick, the observer and the other unit,
// so a unit that is in two lists is at one place in both.
import { Battle, Neighbours, ObservationBatch } from "../generated/layout";
import { cosines, HALF_TURN, sines } from "../math/angles";
import { add, and, mul, root, splat, squared } from "../math/lanes";
import { normalLengths } from "../math/normal";
import { Purpose, randomBitLanes, randomBits, randomLanes, stream } from "../math/random";
import { isPresentAt, observersOf, reciprocalOf } from "./neighbours";

/** Adds `sight.noise` to the places of the tanks from row `first` to `end`. */
export function addSightNoise(battle: Battle, batch: ObservationBatch, list: Neighbours, first: i32, end: i32): void {
  if (list.size === 0) return;
  const ofMissiles = list === batch.missile;
  const ids = ofMissiles ? battle.missiles.id : battle.tanks.id;
  const moment = randomBits(stream(battle.seed, Purpose.sight, battle.tick), <i32>ofMissiles);
  const perSize = reciprocalOf(list.size);
  for (let done = 0, places = (end - first) * list.size; done < places; done += 4) {
    const place = first * list.size + done;
    const isPresent = isPresentAt(list, place, places - done);
    const rows = and(observersOf(perSize, first, done), isPresent);
    const pairs = i32x4.add(
      randomBitLanes(moment, batch.id.gather(rows)),
      ids.gather(and(list.slot.lanes(place), isPresent)),
    );
    const deviations = battle.types.sightNoise.lookUp(batch.self.type.gather(rows));
    const errors = and(mul(normalLengths(randomBitLanes(moment, pairs)), deviations), isPresent);
    const angles = mul(randomLanes(~moment, pairs), splat(HALF_TURN));
    const dx = add(list.dx.lanes(place), mul(errors, cosines(angles)));
    const dy = add(list.dy.lanes(place), mul(errors, sines(angles)));
    list.dx.setLanes(place, dx);
    list.dy.setLanes(place, dy);
    list.distance.setLanes(place, root(squared(dx, dy)));
  }
}

/** Whether a listener with that `radio.loss` misses a speaker's message in this tick. */
export function isLost(battle: Battle, loss: f32, listener: i32, speaker: i32): bool {
  const bits = randomBits(randomBits(stream(battle.seed, Purpose.radio, battle.tick), listener), speaker);
  return <f32>(bits >> 8) < loss * <f32>(1 << 24);
}
