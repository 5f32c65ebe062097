// Cheap ways to fight that do better than `advance`, as policies. Each hands the rest to the built-in rules.

const wrap = (angle) => Math.atan2(Math.sin(angle), Math.cos(angle));

/** Goes for the enemy, and once it has a target lets `drive` give an angle off that and a throttle. */
const duellist = (drive) => ({
  every: 6,
  decide({ count, tick, orders, obs: { self, target } }) {
    orders.autoGun.fill(1);
    for (let unit = 0; unit < count; unit++) {
      const [angle, throttle] = drive(target.distance[unit], tick);
      orders.autoDrive[unit] = 1 - target.present[unit];
      orders.turn[unit] = 3 * wrap(Math.atan2(target.dy[unit], target.dx[unit]) + angle - self.heading[unit]);
      orders.throttle[unit] = throttle;
    }
  },
});

export const tricks = {
  orbit: duellist((distance) => [Math.PI / 2 - Math.tanh((distance - 26) / 8), 1]),
  shake: duellist((_, tick) => [Math.PI / 2, tick % 12 < 6 ? 1 : -1]),
  zigzag: duellist((_, tick) => [Math.PI / 2, tick % 72 < 36 ? 1 : -1]),
  rush: duellist((distance) => [0, distance > 6 ? 1 : 0]),
  blindFire: {
    every: 6,
    observe: { enemies: 1, route: true },
    decide({ count, orders, obs: { enemies, route } }) {
      orders.autoDrive.fill(1);
      for (let unit = 0; unit < count; unit++) {
        orders.autoGun[unit] = enemies.present[unit];
        orders.aim[unit] = Math.atan2(route[2 * unit + 1], route[2 * unit]);
        orders.fire[unit] = 1;
      }
    },
  },
};
