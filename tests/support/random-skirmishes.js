// Battles from one seed in which the kernel's shortcuts are all at work: ordinary speeds and ranges, crowds, and many walls.
import { seededRandom } from "./random.js";
import { clutter } from "./random-maps.js";

const policyOf = (observe, every) => ({
  observe,
  every,
  decide({ count, orders, random }) {
    orders.autoGun.fill(1);
    for (let unit = 0; unit < count; unit++) {
      orders.throttle[unit] = 1;
      orders.turn[unit] = 2 * random(unit, 0) - 1;
    }
  },
});

export function randomSkirmish(seed) {
  const random = seededRandom(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const cellSize = pick(2, 2, 2, 3);
  const [columns, height] = pick([36, 30], [60, 40], [90, 60]);
  const [width, depth] = [columns * cellSize, height * cellSize];
  const map = pick(
    { cellSize, rows: clutter(random, columns, height, pick(0.03, 0.1, 0.2)) },
    { cellSize, size: [width, depth], generate: pick("city", "maze", "scatter", undefined) },
  );
  const tickRate = pick(60, 60, 30, 10);
  const speed = pick(2, 6, 6, 12);
  const type = () => ({
    radius: pick(0.5, 0.9),
    speed: pick(speed, speed, speed, 0),
    turnRate: pick(10, 120, 120),
    health: pick(20, 300),
    weapons: pick([], ["shell"], ["shell"], ["shell", "seeker"]),
    fireOnTheMove: pick(true, true, false),
    chase: { distance: pick(25, 100) },
    sight: {
      range: pick(12, 30, 30, 150),
      angle: pick(30, 120, 120, 250, 360),
      mount: pick("hull", "hull", "barrel"),
      blockedByTanks: pick(false, false, false, true),
    },
  });
  const [count, isMixed] = [pick(15, 50, 80), pick(true, false)];
  const group = (team, count) => ({
    type: pick("a", "b"),
    count,
    behavior: pick("wander", "wander", "advance", "advance", "tactical", "chase", "flock", "policy", "policy"),
    ...(!isMixed && { area: [(team * width) / 2, 0, width / 2, depth] }),
  });
  // A frail building falls to the first shot, and opens a view.
  const sites = (team) =>
    [0.2, 0.5, 0.8].map((share) => ({ type: "base", at: [width / 2 + 12 * team - 6, share * depth], health: 1 }));
  const teams = ["red", "blue"].map((name, team) => ({
    name,
    groups: [group(team, count), group(team, count)],
    buildings: pick([], sites(team)),
  }));
  const observe = { enemies: pick(1, 4, 4, 9), friends: pick(2, 4, 4, 20), missile: pick(true, false) };
  const policy = policyOf(observe, pick(1, 6));
  const rules = { friendlyFire: pick(true, false) };
  return {
    scenario: { seed, tickRate, map, rules, types: { a: type(), b: type() }, teams },
    policies: { red: policy, blue: policy },
    reinforcements: () => ({ type: "spawn", team: "red", group: group(pick(0, 1), 6) }),
  };
}
