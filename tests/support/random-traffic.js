// Plausible battles from one seed, for the rules that promise an end: crowds get through, and fights are decided.
import { TankState } from "enfilade";
import { seededRandom } from "./random.js";
import { clutter } from "./random-maps.js";

function chooser(seed) {
  const random = seededRandom(seed * 7919);
  return { random, pick: (...choices) => choices[Math.floor(random() * choices.length)] };
}

function randomMap({ random, pick }, side) {
  const cells = side / 2;
  const aisle = (y) =>
    Array.from({ length: cells }, (_, x) => (Math.abs(x - cells / 2) < 8 && y !== cells >> 1 ? "#" : ".")).join("");
  const generate = pick("city", "maze", "scatter", "islands", "clutter", "aisle");
  if (generate === "clutter") return { rows: clutter(random, cells, cells, 0.2) };
  if (generate === "aisle") return { rows: Array.from({ length: cells }, (_, y) => aisle(y)) };
  return { generate, size: [side, side] };
}

/** One team whose tanks make for one goal, for two on opposite sides or each for its own; or that patrols. */
export function randomTraffic(seed, sizes) {
  const { random, pick } = chooser(seed);
  const count = pick(...sizes);
  const side = 2 * Math.round(Math.max(60, 5.5 * Math.sqrt(count)));
  const map = randomMap({ random, pick }, side);
  const [west, east] = [0, 0.6].map((share) => [share * side, 0, 0.4 * side, side]);
  const [inWest, inEast] = [0.05, 0.7].map((share) => [side * (share + 0.25 * random()), side * random()]);
  const own = () => ({ count: 1, area: west, behavior: "goal", goal: [side * random(), side * random()] });
  const groups = pick(
    [{ count, area: west, behavior: "goal", goal: inEast }],
    [
      { count: count / 2, area: west, behavior: "goal", goal: inEast },
      { count: count / 2, area: east, behavior: "goal", goal: inWest },
    ],
    Array.from({ length: Math.min(count, 300) }, own),
    [{ count, area: west, behavior: "patrol", waypoints: [inEast, inWest] }],
  );
  return { seed, tickRate: pick(60, 20, 10), map, teams: [{ groups }] };
}

/** Steps until all have been at rest for ten seconds, or each of a patrol has begun four legs; else names those that have not. */
export function stragglersOf(battle, { tickRate, teams }) {
  const ids = Array.from({ length: battle.tanks.count }, (_, id) => id);
  const isPatrol = teams[0].groups[0].behavior === "patrol";
  const [legs, counts] = [ids.map(() => 0), ids.map(() => 0)];
  let late = ids;
  for (let seconds = 0; late.length > 0 && seconds < 600 + 4 * ids.length; seconds += 5) {
    battle.step(5 * tickRate);
    for (const id of isPatrol ? late : ids) {
      if (!isPatrol) counts[id] = battle.tanks.state[id] === TankState.arrived ? counts[id] + 1 : 0;
      else if (battle.inspectTank(id).leg !== legs[id]) [legs[id], counts[id]] = [1 - legs[id], counts[id] + 1];
    }
    late = ids.filter((id) => counts[id] < 3);
  }
  return late;
}

/** An armed team that goes for the enemy, against any other, on ground that joins them. */
export function randomFight(seed) {
  const { random, pick } = chooser(seed);
  const side = pick(80, 140);
  const type = (weapons) => ({
    health: pick(20, 60),
    radius: pick(0.9, 0.9, 0.3),
    weapons,
    aim: pick("direct", "lead"),
    attackRange: pick(12, 30, 30, 100),
    sight: { range: pick(30, 60), angle: pick(60, 120, 360), blockedByTanks: pick(false, false, true) },
    barrel: pick({}, {}, { speed: 0 }, { speed: 45 }),
    armor: pick({}, { front: 0.6, side: 0.2 }),
    returnsFire: pick(true, true, false),
  });
  const armed = () => pick(["shell"], ["shell"], ["seeker"], ["shell", "seeker"], ["salvo", "shell"]);
  const anywhere = () => [side * (0.1 + 0.8 * random()), side * (0.1 + 0.8 * random())];
  const work = () =>
    pick(
      ...["advance", "tactical", "hold", "wander", "chase", "flock"].map((behavior) => ({ behavior })),
      { behavior: "goal", goal: anywhere() },
      { behavior: "patrol", waypoints: [anywhere(), anywhere()] },
    );
  const [west, east] = [0, 0.6].map((share) => [share * side, 0, 0.4 * side, side]);
  return {
    seed,
    tickRate: pick(60, 20, 10),
    map: { generate: pick(undefined, "city", "maze", "scatter", "islands"), size: [side, side] },
    weapons: {
      shell: { spread: pick(0, 0, 3), ...pick({}, { speed: 20, fuel: 2 }) },
      seeker: { guidance: pick("pursuit", "lead", "proportional") },
    },
    types: { red: type(armed()), blue: type(pick(armed(), [])) },
    teams: [
      {
        groups: [{ type: "red", count: pick(1, 4, 20), area: west, behavior: pick("advance", "advance", "tactical") }],
      },
      {
        groups: [0, 1].map(() => ({ type: "blue", count: pick(1, 6), area: east, ...work() })),
        buildings: pick([], [{ type: "base", at: [0.8 * side, 0.5 * side], health: 60 }]),
      },
    ],
  };
}
