// A tank that has run into another slows down, and keeps count of how long it is held up.
import { Battle, Behavior, Contact, TankState } from "../../generated/layout";
import {
  add,
  and,
  andNot,
  any,
  below,
  choose,
  clamp,
  div,
  equalInts,
  max,
  mul,
  or,
  splat,
  sub,
} from "../../math/lanes";
import { haltedLanes, travellingLanes } from "../../routes/travellers";

/** A tank pressed this deep into one ahead, in radii, stops driving. Without that, deep crowds would crush their front. */
const FULL_SQUEEZE: f32 = 0.3;
/** A blocked tank slips to its right by this share of its drive, so that two which meet head on get past. */
const VEER: f32 = 0.02;
/** A squeeze that widens a berth. */
const HELD_UP: f32 = 0.05;
/** A berth grows and shrinks by these shares of what the tank could drive; above LONG_BERTH radii it shrinks in proportion. */
const BERTH_GAIN: f32 = 0.5;
const BERTH_LOSS: f32 = 0.15;
const LONG_BERTH: f32 = 12;

export function giveWay(battle: Battle, first: i32, end: i32): void {
  const tanks = battle.tanks;
  for (let slot = first; slot < end; slot += 4) {
    const squeeze = tanks.squeeze.lanes(slot);
    if (!any(or(squeeze, tanks.berth.lanes(slot)))) continue;
    inline.always(widenBerths(battle, slot, squeeze));
    inline.always(slowDown(battle, slot, squeeze));
  }
}

/** A berth stays as it is while its tank squeezes past others, and ends when its tank has nowhere to go. */
function widenBerths(battle: Battle, slot: i32, squeeze: v128): void {
  const tanks = battle.tanks;
  const state = tanks.state.lanes(slot);
  const isAtRest = or(haltedLanes(battle, slot), equalInts(state, TankState.arrived));
  const drives = andNot(below(splat(0), tanks.drive.lanes(slot)), equalInts(state, TankState.wander));
  const isGoing = or(drives, andNot(travellingLanes(battle, slot), isAtRest));
  const before = tanks.berth.lanes(slot);
  const excess = max(div(before, mul(splat(LONG_BERTH), tanks.radius.lanes(slot))), splat(1));
  const loss = and(mul(splat(-BERTH_LOSS), excess), equalInts(tanks.contact.lanes(slot), Contact.plain));
  const change = choose(below(splat(HELD_UP), squeeze), splat(BERTH_GAIN), loss);
  const berth = add(before, mul(battle.types.step.lookUp(tanks.type.lanes(slot)), change));
  tanks.berth.setLanes(slot, and(max(berth, splat(0)), isGoing));
}

function slowDown(battle: Battle, slot: i32, squeeze: v128): void {
  const tanks = battle.tanks;
  const drive = tanks.drive.lanes(slot);
  const isOwnDriver = andNot(v128.not(equalInts(tanks.behavior.lanes(slot), Behavior.manual)), below(drive, splat(0)));
  const lost = and(mul(drive, clamp(mul(squeeze, splat(1 / FULL_SQUEEZE)), splat(0), splat(1))), isOwnDriver);
  const slip = mul(lost, splat(VEER));
  // A free tank keeps its very bits, whoever shares its vector: -0 less -0 would be 0.
  tanks.drive.setLanes(slot, choose(equalInts(squeeze, 0), drive, sub(drive, lost)));
  tanks.pushX.setLanes(slot, sub(tanks.pushX.lanes(slot), mul(tanks.headY.lanes(slot), slip)));
  tanks.pushY.setLanes(slot, add(tanks.pushY.lanes(slot), mul(tanks.headX.lanes(slot), slip)));
}
