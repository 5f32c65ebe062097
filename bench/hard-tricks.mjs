// More ways to fight, for trying a network on. None of these is in the veteran's training.
import { atan2, cos, sin } from "enfilade";

const wrap = (angle) => atan2(sin(angle), cos(angle));
const SIDE_ON = Math.PI / 2;

/**
 * Goes for the enemy. With a target, `fight(tank)` gives a `throttle`, and a `slant` off that target or a `turn`. With a
 * `lead` it aims by that share of the full one, and otherwise the built-in gun does.
 */
const fighter = (fight, { travel, every = 1 } = {}) => ({
  observe: { enemies: 4, missile: true },
  every,
  memory: 2,
  decide({ count, ids, tick, tickRate, random, memory, orders, obs: { self, target, enemies, missile } }) {
    for (let unit = 0; unit < count; unit++) {
      orders.autoGun[unit] = 1;
      const heading = self.heading[unit];
      const [foes, foe] = target.present[unit] ? [target, unit] : [enemies, unit * enemies.size];
      const own = memory.subarray(2 * unit, 2 * unit + 2);
      const tank = { id: ids[unit], unit, seconds: tick / tickRate, own, self, enemies, orders };
      if (!foes.present[foe]) {
        orders.autoDrive[unit] = 1;
        travel?.(tank);
        continue;
      }
      const [vx, vy] = [missile.vx[unit], missile.vy[unit]];
      const across = vx * sin(heading) - vy * cos(heading);
      // How far ahead of the tank the shot will cross the line that it drives on.
      tank.pass = missile.present[unit] ? (missile.dy[unit] * vx - missile.dx[unit] * vy) / across : Infinity;
      tank.distance = foes.distance[foe];
      tank.random = random(unit);
      const { throttle, slant = SIDE_ON, turn, lead } = fight(tank);
      const bearing = wrap(atan2(foes.dy[foe], foes.dx[foe]) - heading);
      orders.hasGoal[unit] = 0;
      orders.throttle[unit] = throttle;
      orders.turn[unit] = turn ?? 3 * (bearing - (bearing < 0 ? -slant : slant));
      if (lead === undefined || !enemies.present[unit * enemies.size]) continue;
      const flight = (lead * tank.distance) / 60;
      orders.autoGun[unit] = 0;
      orders.aim[unit] = atan2(foes.dy[foe] + foes.vy[foe] * flight, foes.dx[foe] + foes.vx[foe] * flight);
      orders.fire[unit] = Math.abs(wrap(orders.aim[unit] - self.barrel[unit])) < 0.1;
    }
  },
});

const toss = ({ random }) => (random < 0.5 ? 1 : -1);
const swing = ({ seconds }, stroke) => (Math.floor(seconds / stroke) % 2 ? 1 : -1);
const dodge = ({ pass }, otherwise) => (Math.abs(pass) < 2.5 ? (pass > 0 ? -1 : 1) : otherwise);

function lowestIdSeen({ enemies, unit }) {
  const seen = enemies.id.subarray(unit * enemies.size, (unit + 1) * enemies.size).filter((id) => id >= 0);
  return seen.length > 0 ? Math.min(...seen) : -1;
}

export const hardTricks = {
  /** A coin for the throttle, and no lead. */
  coin: fighter((tank) => ({ throttle: toss(tank), lead: 0 }), { every: 2 }),
  /** Stands side on, and steps out of the way of each shot, on every tick. */
  sidestep: fighter((tank) => ({ throttle: dodge(tank, 0) })),
  /** The same at the end of its reach, never still, with half a lead. */
  fencer: fighter((tank) => ({
    throttle: dodge(tank, swing(tank, 0.5)),
    slant: SIDE_ON + 0.1 * swing(tank, 0.5) * Math.sign(27 - tank.distance),
    lead: 0.5,
  })),
  spin: fighter(() => ({ throttle: 1, turn: 1 })),
  /** Shoots ahead of its target and behind it in turn. */
  bracket: fighter((tank) => ({ throttle: swing(tank, 0.7), lead: 0.7 * swing(tank, 1) })),
  /** All shoot at the same tank, without a word. */
  gang: fighter((tank) => {
    tank.orders.target[tank.unit] = lowestIdSeen(tank);
    return { throttle: dodge(tank, swing(tank, 0.4)) };
  }),
  /** Tacks in to where no shot can be dodged. */
  brawl: fighter((tank) => ({ throttle: 1, slant: tank.distance > 7 ? 0.7 : SIDE_ON, lead: 1 })),
  /** Every other tank backs away, to draw the enemy past those that stand. */
  bait: fighter((tank) => (tank.id % 2 ? { throttle: -1, slant: 0.5 } : { throttle: dodge(tank, 0) })),
  /** Comes in to shoot, and backs out of reach while it loads. */
  raid: fighter(({ self, unit }) => ({ throttle: self.timer[unit] > 0.45 ? -1 : 1, slant: 0.8 })),
  /** Never sets out, and waits with its eyes all round. */
  ambush: fighter((tank) => ({ throttle: dodge(tank, toss(tank)) }), {
    travel({ orders, unit }) {
      orders.autoDrive[unit] = 0;
      orders.turn[unit] = 1;
    },
  }),
  /** Splits, and for eight seconds drives out to both sides. */
  pincer: fighter((tank) => ({ throttle: dodge(tank, 1) }), {
    travel({ id, seconds, orders, unit }) {
      if (seconds > 8) return;
      orders.autoDrive[unit] = 0;
      orders.throttle[unit] = 1;
      orders.turn[unit] = seconds < 0.5 ? (id % 2) * 2 - 1 : 0;
    },
  }),
};
