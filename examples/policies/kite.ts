// Kiting: face the enemy and back away, so that a tank with a longer reach is never reached itself.
import { atan2, type Policy, sin } from "enfilade";

export default {
  params: { keepAway: 22 },
  observe: { enemies: 4 },
  every: 6,
  decide({ count, obs: { self, enemies }, orders, params }) {
    orders.autoGun.fill(1);
    for (let i = 0; i < count; i++) {
      const nearest = i * enemies.size;
      if (!enemies.present[nearest]) {
        orders.autoDrive[i] = 1;
        continue;
      }
      // Where the threat lies: nearer enemies count for more.
      let x = 0;
      let y = 0;
      for (let place = nearest; place < nearest + enemies.size && enemies.present[place]; place++) {
        const weight = 1 / (1 + enemies.distance[place] * enemies.distance[place]);
        x += enemies.dx[place] * weight;
        y += enemies.dy[place] * weight;
      }
      const offCourse = atan2(y, x) - self.heading[i];
      orders.turn[i] = 3 * sin(offCourse);
      orders.throttle[i] = enemies.distance[nearest] - params.keepAway;
    }
  },
} satisfies Policy;
