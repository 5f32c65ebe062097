// Plausible battles of mixed arms from one seed: any weapons, ranges, armour, ammunition and speeds.
import { seededRandom } from "./random.js";

const KINDS = ["shell", "seeker", "salvo"];

/**
 * Red advances on blue. Each of blue's tanks is slower than red's, and can be hurt by a weapon that red never runs out
 * of, except for a few that are there to be passed. Blue's `tough` type has all-round armour.
 */
export function randomArms(seed) {
  const random = seededRandom(seed * 104_729);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const weapon = (base, ammo) => ({
    base,
    ammo,
    speed: pick(15, 24, 60),
    fuel: pick(0.5, 1, 2),
    reload: pick(0.5, 1, 3),
    damage: pick(10, 20, 40),
    ...(base === "seeker" && { guidance: pick("pursuit", "lead", "proportional") }),
    ...(base === "salvo" && { lockRange: pick(12, 50) }),
  });
  const main = weapon(pick(...KINDS), "unlimited");
  const weapons = { main, first: weapon(pick(...KINDS), pick(1, 4)), second: weapon(pick(...KINDS), pick(2, 6)) };
  const common = () => ({
    attackRange: pick(15, 30, 60),
    sight: { range: pick(30, 60), angle: pick(120, 360) },
    aim: pick("direct", "lead"),
  });
  const armed = () => pick([], [], ["first"], ["first", "second"]);
  const share = pick(0.5, 0.75, 0.9);
  const types = {
    red: {
      ...common(),
      health: 1e4,
      speed: pick(6, 10),
      weapons: ["main", ...pick([], ["first"], ["second", "first"])],
    },
    tough: {
      ...common(),
      health: 20,
      speed: pick(2, 4),
      weapons: armed(),
      armor: { front: share, side: share, rear: share },
    },
    faced: { ...common(), health: 40, speed: pick(0, 3), weapons: armed(), armor: { front: pick(0, 0.6), side: 0.2 } },
    bunker: { weapons: armed(), health: 40, armor: { front: 1, side: 1, rear: 1 } },
  };

  const side = pick(120, 200);
  const anywhere = () => [side * (0.1 + 0.8 * random()), side * (0.1 + 0.8 * random())];
  const work = () =>
    pick(...["hold", "wander", "advance", "evade"].map((behavior) => ({ behavior })), {
      behavior: "patrol",
      waypoints: [anywhere(), anywhere()],
    });
  const [west, middle, east] = [0, 0.35, 0.7].map((start) => [start * side, 0, 0.3 * side, side]);
  const blue = {
    name: "blue",
    groups: [
      { type: "tough", count: pick(1, 4), area: east, ...work() },
      { type: "faced", count: pick(1, 4), area: east, ...work() },
      { type: "bunker", count: pick(0, 0, 2), area: middle, behavior: "hold" },
    ],
    buildings: pick([], [{ type: "base", at: [0.4 * side, 0.5 * side], health: 80 }]),
  };
  const red = {
    name: "red",
    groups: [{ type: "red", count: pick(1, 3, 10), area: west, behavior: pick("advance", "tactical") }],
  };
  const map = { generate: pick(undefined, undefined, "city", "scatter"), size: [side, side] };
  return { seed, tickRate: pick(60, 20, 10), map, weapons, types, teams: [red, blue] };
}
