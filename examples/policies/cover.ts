// Cover: a tank with a slow gun fires, drives behind a wall while it reloads, and comes out again.
import { Cell, cos, type Decision, type Policy, sin } from "enfilade";

/** The nearest of some spots round a tank that the enemy cannot see, and that the tank can drive straight to. */
function findCover({ ground }: Decision, x: number, y: number, enemyX: number, enemyY: number) {
  for (let distance = 2; distance <= 12; distance += 2) {
    for (let way = 0; way < 12; way++) {
      const angle = (way * Math.PI) / 6;
      const spotX = x + distance * cos(angle);
      const spotY = y + distance * sin(angle);
      if (ground.cellAt(spotX, spotY) !== Cell.ground || ground.lineOfSight(enemyX, enemyY, spotX, spotY)) continue;
      if (ground.ray(x, y, angle, distance + 1) > distance) return { x: spotX, y: spotY };
    }
  }
  return null;
}

export default {
  params: { comeOut: 0.5 },
  observe: { enemies: 1 },
  every: 6,
  decide(decision) {
    const { count, obs, orders, params, types, debug } = decision;
    const { self, enemies } = obs;
    orders.autoGun.fill(1);
    orders.autoDrive.fill(1);
    for (let i = 0; i < count; i++) {
      // With no goal, the built-in driver makes for the enemy.
      if (self.timer[i] <= params.comeOut) orders.hasGoal[i] = 0;
      else if (enemies.present[i] && enemies.distance[i] <= types[enemies.type[i]].attackRange + 5) {
        const spot = findCover(decision, self.x[i], self.y[i], self.x[i] + enemies.dx[i], self.y[i] + enemies.dy[i]);
        if (spot) [orders.hasGoal[i], orders.goalX[i], orders.goalY[i]] = [1, spot.x, spot.y];
      }
      if (!orders.hasGoal[i]) continue;
      debug.line(self.x[i], self.y[i], orders.goalX[i], orders.goalY[i]);
      debug.ring(orders.goalX[i], orders.goalY[i], 1, "gold");
    }
  },
} satisfies Policy;
