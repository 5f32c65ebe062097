// An interceptor flies at the point where it will meet its quarry. When that one is gone, it takes another.
import { Battle, Fate } from "../../generated/layout";
import { leadTime, squared3 } from "../../math/geometry";
import { clamp } from "../../math/lanes";
import { findThreat, nearestThreat, quarryOf } from "../../spatial/threats";

/** It kills its quarry when they pass within this distance. */
const KILL_RADIUS: f32 = 1.5;

export function flyInterceptor(battle: Battle, row: i32): void {
  const missiles = battle.missiles;
  const weapon = <i32>missiles.weapon[row];
  const x = missiles.x[row];
  const y = missiles.y[row];
  const z = missiles.z[row];
  let threat = quarryOf(battle, row);
  if (threat < 0) threat = nearestThreat(battle, x, y, z, missiles.team[row], weapon, missiles.fuel[row]);
  if (threat < 0) {
    missiles.fate[row] = Fate.burst;
    return;
  }
  missiles.quarry[row] = missiles.id[threat];
  missiles.aimX[row] = missiles.x[threat];
  missiles.aimY[row] = missiles.y[threat];

  const dx = missiles.x[threat] - x;
  const dy = missiles.y[threat] - y;
  const dz = missiles.z[threat] - z;
  const threatVx = missiles.vx[threat];
  const threatVy = missiles.vy[threat];
  const threatVz = missiles.vz[threat];
  const speed = battle.weapons.speed[weapon];
  const away = dx * threatVx + dy * threatVy + dz * threatVz;
  const ahead = leadTime(squared3(dx, dy, dz), away, squared3(threatVx, threatVy, threatVz), speed);
  const meetX = dx + threatVx * ahead;
  const meetY = dy + threatVy * ahead;
  const meetZ = dz + threatVz * ahead;
  const scale = speed / (sqrt<f32>(squared3(meetX, meetY, meetZ)) + <f32>1e-9);
  const vx = meetX * scale;
  const vy = meetY * scale;
  const vz = meetZ * scale;

  const closingX = vx - threatVx;
  const closingY = vy - threatVy;
  const closingZ = vz - threatVz;
  const toNearest =
    (dx * closingX + dy * closingY + dz * closingZ) / (squared3(closingX, closingY, closingZ) + <f32>1e-12);
  const nearest = clamp<f32>(toNearest, 0, battle.tickLength);
  const isHit =
    squared3(dx - closingX * nearest, dy - closingY * nearest, dz - closingZ * nearest) <= KILL_RADIUS * KILL_RADIUS;
  const time = isHit ? nearest : battle.tickLength;
  missiles.vx[row] = vx;
  missiles.vy[row] = vy;
  missiles.vz[row] = vz;
  missiles.x[row] = x + vx * time;
  missiles.y[row] = y + vy * time;
  missiles.z[row] = z + vz * time;
  if (!isHit) return;
  missiles.fate[row] = Fate.intercepted;
  // Several threads may write this, but all write the same, and none reads it in this job.
  missiles.fate[threat] = Fate.shotDown;
  keepLowest(missiles.quarry.address(threat), missiles.id[row]);
}

/** A missile that is shot down holds in its `quarry` the lowest id of the interceptors that met it. */
function keepLowest(address: usize, id: u32): void {
  let held = atomic.load<u32>(address);
  while (id < held && atomic.cmpxchg<u32>(address, held, id) !== held) held = atomic.load<u32>(address);
}

/** Once all have flown: of several that met one missile in this tick, all but one have only burst. */
export function confirmIntercept(battle: Battle, row: i32): void {
  const missiles = battle.missiles;
  const threat = findThreat(battle, missiles.quarry[row], missiles.aimX[row], missiles.aimY[row], 1);
  if (missiles.quarry[threat] !== missiles.id[row]) missiles.fate[row] = Fate.burst;
}
