// Focus fire: each tank calls out the weakest enemy that it sees, and attacks the weakest that anyone has called.
import type { Policy } from "enfilade";

const [ID, HEALTH, X, Y, WORDS] = [0, 1, 2, 3, 4];

export default {
  params: { reach: 29 },
  observe: { enemies: 8, friends: 6, radio: WORDS },
  every: 6,
  decide({ count, obs: { self, enemies, friends, radio, heard }, orders, params }) {
    orders.autoGun.fill(1);
    orders.autoDrive.fill(1);
    for (let i = 0; i < count; i++) {
      let target = -1;
      let least = Number.POSITIVE_INFINITY;
      orders.radio[i * WORDS + ID] = -1;
      for (let place = i * enemies.size; place < (i + 1) * enemies.size && enemies.present[place]; place++) {
        if (enemies.health[place] >= least || enemies.distance[place] > params.reach) continue;
        target = enemies.id[place];
        least = enemies.health[place];
        orders.radio[i * WORDS + ID] = target;
        orders.radio[i * WORDS + HEALTH] = least;
        orders.radio[i * WORDS + X] = self.x[i] + enemies.dx[place];
        orders.radio[i * WORDS + Y] = self.y[i] + enemies.dy[place];
      }
      // Only sightings are called out, never hearsay, so talk of a tank dies with it.
      for (let place = i * friends.size; place < (i + 1) * friends.size; place++) {
        const call = place * WORDS;
        if (!heard[place] || radio[call + ID] < 0 || radio[call + HEALTH] >= least) continue;
        const dx = radio[call + X] - self.x[i];
        const dy = radio[call + Y] - self.y[i];
        if (dx * dx + dy * dy > params.reach * params.reach) continue;
        target = radio[call + ID];
        least = radio[call + HEALTH];
      }
      orders.target[i] = target;
    }
  },
} satisfies Policy;
