// Flatbush is a static index, so it is built anew each tick. One index a team keeps friends out of every search, and
// `neighbors` stops at the first enemy, nearest first, that passes the filter.
import Flatbush from "flatbush";

const RANGE = 30;
const STEP = 0.025;

export function flatbushMelee(battle) {
  const { count, team, heading } = battle.tanks;
  const [x, y] = [battle.tanks.x.slice(), battle.tanks.y.slice()];
  const [headX, headY] = [heading.map(Math.cos), heading.map(Math.sin)];
  const members = [0, 1].map((side) => Int32Array.from(x.keys()).filter((id) => team[id] === side));
  const sees = new Int32Array(count);

  let viewer = 0;
  let enemies = members[0];
  function isInCone(index) {
    const dx = x[enemies[index]] - x[viewer];
    const dy = y[enemies[index]] - y[viewer];
    const ahead = dx * headX[viewer] + dy * headY[viewer];
    return ahead >= 0 && 4 * ahead * ahead >= dx * dx + dy * dy;
  }

  return {
    work: "index rebuild, nearest enemy in the cone and straight driving; no walls, pushing or weapons",
    seeing: () => sees.filter((id) => id >= 0).length,
    step() {
      for (const side of [0, 1]) {
        enemies = members[1 - side];
        const index = new Flatbush(enemies.length, 8, Float32Array);
        for (const id of enemies) index.add(x[id], y[id]);
        index.finish();
        for (viewer of members[side])
          sees[viewer] = enemies[index.neighbors(x[viewer], y[viewer], 1, RANGE, isInCone)[0]] ?? -1;
      }
      for (let id = 0; id < count; id++) {
        x[id] += headX[id] * STEP;
        y[id] += headY[id] * STEP;
      }
    },
  };
}
