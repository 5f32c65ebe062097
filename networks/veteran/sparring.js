// The veteran's sparring partner. It draws a new way to fight for each battle, so that no one habit can be learned.
import { atan2, cos, sin } from "enfilade";

const wrap = (angle) => atan2(sin(angle), cos(angle));
export const pick = (choices, fraction) => choices[Math.floor(fraction * choices.length)];

/** Each gives a throttle, from the seconds that have passed, a coin, and how far ahead the next shot will pass. */
export const gaits = [
  () => 1,
  () => 0,
  (seconds, stroke) => (Math.floor(seconds / stroke) % 2 ? 1 : -1),
  (seconds, stroke) => (Math.floor(seconds / stroke) % 3 ? 1 : 0),
  (_, __, coin) => coin,
  (_, __, coin) => coin,
];

/** The same, but out of the way of a shot that would pass within `margin`. */
export const dodging =
  (gait, margin) =>
  (...moment) => {
    const pass = moment[3];
    return Math.abs(pass) < margin ? (pass > 0 ? -1 : 1) : gait(...moment);
  };

/** A tank's memory: its last coin, and then the draws of the battle's style. */
const [COIN, DRAWS] = [0, 9];

const styleOf = (draws) => ({
  gait: pick(gaits, draws[0]),
  stroke: pick([0.1, 0.2, 0.3, 0.4, 0.6, 1, 2], draws[1]),
  /** As a share of its reach. Past 1, it backs away for ever. */
  distance: pick([0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 2], draws[2]),
  leeway: 4,
  slant: pick([0, 0.6, 1, 1.3, 1.57, 1.57, 1.57], draws[3]),
  /** The least and the most share of a full lead. */
  lead: pick(
    [
      [0, 0],
      [0, 0],
      [0.3, 0.3],
      [0.6, 0.6],
      [1, 1],
      [0, 1],
      [-1, 1],
    ],
    draws[4],
  ),
  picksWeakest: draws[5] < 0.4,
  waits: draws[6] < 0.12,
  firesBlind: draws[7] < 0.2,
  /** The share of its health at which it backs away. */
  fleesAt: draws[8] < 0.2 ? 0.4 : 0,
});

function weakest(enemies, unit) {
  let best = unit * enemies.size;
  for (let place = best + 1; place < (unit + 1) * enemies.size; place++)
    if (enemies.present[place] && enemies.health[place] < enemies.health[best]) best = place;
  return best;
}

function passOf(missile, unit, heading) {
  if (!missile.present[unit]) return Infinity;
  const [dx, dy, vx, vy] = [missile.dx[unit], missile.dy[unit], missile.vx[unit], missile.vy[unit]];
  const past = (dx * vx + dy * vy) / (vx * vx + vy * vy);
  return (dx - vx * past) * cos(heading) + (dy - vy * past) * sin(heading);
}

/** `habitsOf(draws)` gives the parts of a style that are not left to chance. */
export const partner = (habitsOf) => ({
  observe: { enemies: 3, missile: true, route: true },
  memory: 1 + DRAWS,
  decide({ count, tick, tickRate, types, random, memory, orders, obs: { self, enemies, target, missile, route } }) {
    if (tick === 0) for (let at = 0; at < count * (1 + DRAWS); at++) memory[at] = random(0, at % (1 + DRAWS));
    const draws = memory.subarray(1, 1 + DRAWS);
    const style = { ...styleOf(draws), ...habitsOf(draws) };
    const seconds = tick / tickRate;
    const isNewStroke = Math.floor(seconds / style.stroke) !== Math.floor((tick - 1) / tickRate / style.stroke);
    for (let unit = 0; unit < count; unit++) {
      const type = types[self.type[unit]];
      const seen = style.picksWeakest ? weakest(enemies, unit) : unit * enemies.size;
      const isSeen = enemies.present[seen];
      const [foes, foe] = isSeen && (style.picksWeakest || !target.present[unit]) ? [enemies, seen] : [target, unit];
      if (!foes.present[foe]) {
        const way = atan2(route[2 * unit + 1], route[2 * unit]);
        orders.autoDrive[unit] = !style.waits;
        orders.turn[unit] = 3 * wrap(way - self.heading[unit]);
        orders.autoGun[unit] = !style.firesBlind;
        orders.aim[unit] = way;
        orders.fire[unit] = 1;
        continue;
      }

      const distance = foes.distance[foe];
      const [least, most] = style.lead;
      const flight = ((least + (most - least) * random(unit, 1)) * distance) / type.weapons[0].speed;
      // The built-in gun follows its target on every tick, and keeps it when it leaves the view cone.
      orders.target[unit] = foes.id[foe];
      orders.autoGun[unit] = most === 0 || !isSeen;
      orders.aim[unit] = atan2(foes.dy[foe] + foes.vy[foe] * flight, foes.dx[foe] + foes.vx[foe] * flight);
      orders.fire[unit] = Math.abs(wrap(orders.aim[unit] - self.barrel[unit])) < 0.15;

      const coin = unit * (1 + DRAWS) + COIN;
      if (isNewStroke) memory[coin] = random(unit);
      const flees = self.health[unit] < style.fleesAt * type.health;
      const excess = flees ? -Infinity : distance - style.distance * type.attackRange;
      const bearing = wrap(atan2(foes.dy[foe], foes.dx[foe]) - self.heading[unit]);
      const slant = Math.abs(excess) > style.leeway ? 0.6 * style.slant : style.slant;
      const pass = passOf(missile, unit, self.heading[unit]);
      orders.turn[unit] = 3 * (bearing - (bearing < 0 ? -slant : slant));
      orders.throttle[unit] =
        Math.abs(excess) > style.leeway
          ? Math.sign(excess)
          : style.gait(seconds, style.stroke, memory[coin] < 0.5 ? 1 : -1, pass);
    }
  },
});

export default partner(() => ({}));
