// Sharing out targets: a missile leaves a tank to the older missiles that are already enough to kill it.
import type { Policy } from "enfilade";

export default {
  observe: { enemies: 12, friends: 16 },
  every: 3,
  decide({ unit, count, ids, obs: { enemies, friends }, orders }) {
    // The built-in law steers; this only says at what.
    orders.autoDrive.fill(1);
    if (unit === "tank") {
      // As a tournament's entrant it has the tanks too, and leaves them to the built-in rules.
      orders.autoGun.fill(1);
      return;
    }
    for (let i = 0; i < count; i++) {
      for (let enemy = i * enemies.size; enemy < (i + 1) * enemies.size && enemies.present[enemy]; enemy++) {
        let healthLeft = enemies.health[enemy];
        for (let friend = i * friends.size; friend < (i + 1) * friends.size && friends.present[friend]; friend++) {
          const hasClaim = friends.target[friend] === enemies.id[enemy] && friends.id[friend] < ids[i];
          if (hasClaim) healthLeft -= friends.health[friend];
        }
        if (healthLeft <= 0) continue;
        orders.target[i] = enemies.id[enemy];
        break;
      }
    }
  },
} satisfies Policy;
