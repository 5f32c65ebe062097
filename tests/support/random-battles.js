// Whole scenarios and command streams from one seed, with extreme values as likely as plain ones.
import { seededRandom } from "./random.js";
import { clutter, openCell } from "./random-maps.js";

const BEHAVIORS = [
  "advance",
  "hold",
  "goal",
  "patrol",
  "wander",
  "chase",
  "evade",
  "flock",
  "manual",
  "policy",
  "tactical",
];

/** Gives any orders that are allowed, and throws if it is told anything that is not finite. */
function wildPolicy(pick) {
  const levers = [0, 1, -1, 0.3, -1e17, 1e17];
  return {
    observe: {
      enemies: pick(0, 1, 32),
      friends: pick(0, 3, 32),
      rays: pick(0, 5),
      radio: pick(0, 8),
      missile: pick(true, false),
      route: pick(true, false),
    },
    memory: 1,
    every: pick(1, 7),
    decide({ count, obs, orders, memory, random }) {
      const columns = Object.values(obs).flatMap((part) => (ArrayBuffer.isView(part) ? [part] : Object.values(part)));
      if (!columns.filter(ArrayBuffer.isView).every((column) => column.every(Number.isFinite))) {
        throw new Error("an observation is not finite");
      }
      for (let unit = 0; unit < count; unit++) {
        let draws = 0;
        const below = (limit) => Math.floor(random(unit, draws++) * limit);
        for (const lever of ["throttle", "turn", "aim", "ax", "ay"]) orders[lever][unit] = levers[below(levers.length)];
        for (const flag of ["autoGun", "autoDrive"]) orders[flag][unit] = below(2);
        orders.fire[unit] = below(8);
        orders.target[unit] = below(200 + memory[unit]++) - 1;
      }
    },
  };
}

export function randomBattle(seed) {
  const random = seededRandom(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const cellSize = pick(2, 2, 0.5, 3, 2.1, 50);
  const tickRate = pick(60, 60, 1, 7, 1000);
  const [columns, height] = [pick(1, 9, 16, 31, 70), pick(2, 15, 46, 60)];
  const rows = clutter(random, columns, height, columns * height < 100 ? 0 : pick(0, 0.05, 0.3));
  const anywhere = () => [
    pick(0, columns, random() * columns) * cellSize,
    pick(0, height, random() * height) * cellSize,
  ];
  const inTheOpen = () => openCell(random, rows).map((index) => (index + pick(0, 0.5, 0.999, random())) * cellSize);
  const range = () => pick(0, 1, 30, 30, 512);

  const shot = () => ({
    speed: pick(0.01, 24, 60, 2000, 1e6),
    reload: pick(0.001, 0.2, 1, 1e5),
    fuel: pick(0.001, 1, 20),
  });
  const damage = () => pick(0, 0.001, 10, 100, "lethal");
  const bomber = () => ({ ...shot(), damage: damage(), blast: pick(0, 8, 60), altitude: pick(0, 3, 30) });
  const ammo = () => pick("unlimited", "unlimited", 0, 2);
  const weapons = {
    shell: { ...shot(), damage: damage(), ammo: ammo(), spread: pick(0, 5, 180) },
    seeker: {
      ...shot(),
      damage: damage(),
      lockRange: range(),
      ammo: ammo(),
      spread: pick(0, 30),
      steer: pick(0, 216, 1e6),
      guidance: pick("pursuit", "lead", "proportional", "policy"),
    },
    salvo: {
      ...shot(),
      reload: pick(1, 1e5) * (60 / tickRate),
      damage: damage(),
      lockRange: pick(0, 10) * cellSize,
      ammo: ammo(),
    },
    cruise: bomber(),
    nuke: bomber(),
    interceptor: shot(),
  };
  const type = () => ({
    health: pick(0.001, 30, 300, 1e12),
    radius: pick(0.05, 0.45, 0.5) * cellSize,
    speed: pick(0, 0.05, 0.05, 1) * cellSize * tickRate,
    turnRate: pick(0, 120, 1e6),
    sight: {
      range: range(),
      angle: pick(0, 1, 120, 360),
      blockedByTanks: pick(true, false),
      mount: pick("hull", "barrel"),
    },
    attackRange: range(),
    weapons: times(pick(0, 1, 3), () => pick("shell", "seeker", "salvo")),
    fireOnTheMove: pick(true, false),
    returnsFire: pick(true, true, false),
    armor: { front: pick(0, 0.5, 1), side: pick(0, 0.3), rear: pick(0, 0, 1) },
    aim: pick("direct", "lead"),
    barrel: { speed: pick(0, 1, 360, 1e9), acceleration: pick(1, 3600, 1e12) },
    chase: { distance: pick(25, 500) },
    flock: { radius: range(), noise: pick(0, 1), separation: pick(0, 100) },
  });
  const types = { a: type(), b: type() };
  const work = (behavior = pick(...BEHAVIORS)) => ({
    behavior,
    ...pick({}, {}, { fireOnTheMove: pick(true, false) }),
    ...((behavior === "goal" || (behavior === "flock" && pick(true, false))) && { goal: anywhere() }),
    ...(behavior === "patrol" && { waypoints: times(pick(1, 3), anywhere) }),
  });
  const group = () => ({
    type: pick("a", "b"),
    ...work(),
    ...pick(
      { count: Math.floor(columns * height * pick(0, 0.005, 0.04)) },
      { at: times(3, inTheOpen) },
      { at: Array(pick(2, 20)).fill(inTheOpen()) },
    ),
  });
  const hasRoom = Math.min(columns, height) * cellSize >= 30 && cellSize >= 2 && cellSize < 10;
  const site = (team, index) => [4 + 12 * index, 4 + 12 * team];
  const teams = times(pick(1, 2, 2, 3), (team) => ({
    name: `team${team}`,
    groups: times(pick(1, 3), group),
    buildings: times(hasRoom ? pick(0, 2) : 0, (index) => ({
      type: pick("base", "silo", "nukeSilo", "airDefense"),
      at: site(team, index),
      health: pick(1, 500),
    })),
  }));

  function command(battle) {
    const tank = Math.floor(random() * battle.tanks.count);
    return pick(
      { type: "drive", tank, throttle: pick(-1, 1, random()), turn: pick(-1, 0, 1) },
      { type: "aim", tank, at: anywhere() },
      { type: "fire", tank, weapon: pick("shell", "seeker", "salvo") },
      { type: "strike", building: pick(0, 1, 2), at: anywhere() },
      { type: "spawn", team: pick(...teams).name, group: group() },
      { type: "order", tanks: [tank, tank >> 1], ...work() },
    );
  }

  const rules = { friendlyFire: pick(true, false), craters: pick(true, false), fullSight: pick(true, false, false) };
  const policies = Object.fromEntries(teams.map(({ name }) => [name, wildPolicy(pick)]));
  if (weapons.seeker.guidance === "policy") {
    policies.seeker = { ...wildPolicy(pick), observe: { enemies: pick(0, 4), friends: pick(0, 4) } };
  }
  const scenario = { seed, tickRate, map: { cellSize, rows }, rules, weapons, types, teams };
  return { scenario, policies, command, random };
}
