// A small battle with a little of everything that a file has to hold.

/** Silos, air defence, craters, walls, water, all three tank weapons, and buildings that soon fall. */
export const eventful = {
  seed: 5,
  map: {
    rows: Array.from(
      { length: 40 },
      (_, row) => ".".repeat(29) + (row % 13 < 9 ? "##" : "..") + (row > 35 ? "~~~~" : "....") + ".".repeat(25),
    ),
  },
  rules: { craters: true },
  weapons: { cruise: { reload: 2, speed: 40 }, salvo: { damage: 5, reload: 3 }, interceptor: { reload: 3 } },
  types: {
    default: { health: 60 },
    player: { health: 2000, weapons: ["shell", "seeker", "salvo"] },
    scout: { health: 40, speed: 12, weapons: ["seeker"], sight: { angle: 360 } },
  },
  teams: [
    {
      name: "red",
      flag: [4, 40],
      groups: [
        { type: "player", at: [[50, 20]], heading: 0, behavior: "manual" },
        { count: 20, area: [10, 0, 40, 80] },
        { type: "scout", count: 5, area: [10, 0, 40, 80], behavior: "goal" },
      ],
      buildings: [
        { type: "silo", at: [4, 10] },
        { type: "silo", at: [4, 70], manual: true },
        { type: "base", at: [52, 46], health: 30 },
      ],
    },
    {
      name: "blue",
      flag: [116, 40],
      groups: [
        { count: 20, area: [75, 0, 35, 80] },
        {
          type: "scout",
          count: 5,
          area: [75, 0, 35, 80],
          behavior: "patrol",
          waypoints: [
            [100, 10],
            [40, 60],
          ],
        },
      ],
      buildings: [
        { type: "airDefense", at: [114, 20] },
        { type: "base", at: [66, 22], health: 30 },
        { type: "base", at: [114, 70] },
      ],
    },
  ],
};

/** Every kind of command, by the tick at which it is given. */
export const script = new Map([
  [0, [{ type: "drive", tank: 0, throttle: 0.5, turn: -0 }]],
  [30, [{ type: "aim", tank: 0, at: [66, 22] }]],
  [
    60,
    [
      { type: "fire", tank: 0, weapon: "salvo" },
      { type: "strike", building: 1, at: [90, 40] },
    ],
  ],
  [
    200,
    [
      { type: "spawn", team: "blue", group: { type: "scout", count: 4, area: [100, 30, 15, 20] } },
      { type: "order", tanks: Int32Array.of(1, 2, 51), behavior: "goal", goal: [30, 70] },
    ],
  ],
  [333, [{ type: "fire", tank: 0, weapon: "seeker" }]],
]);

export function giveCommands(battle, commands = script) {
  for (const command of commands.get(battle.tick) ?? []) battle.command(command);
}

/** Steps to a tick, with the commands that fall before it. */
export function playScript(battle, end, commands = script) {
  while (battle.tick < end) {
    giveCommands(battle, commands);
    battle.step(Math.min(end, ...[...commands.keys()].filter((tick) => tick > battle.tick)) - battle.tick);
  }
}

/** What a user would see of a battle. It does not depend on how the state is hashed. */
export function picture({ tick, tanks, missiles, buildings, teams }) {
  const sum = (values) => values.toSorted().reduce((total, value) => total + value, 0);
  return {
    tick,
    tanks: [tanks.x, tanks.y, tanks.heading, tanks.health, tanks.target].map(sum),
    missiles: [missiles.count, sum(missiles.x), sum(missiles.z)],
    buildings: [...buildings.health],
    teams: teams.map(({ name, alive, shots, kills }) => `${name}: ${alive} alive, ${shots} shots, ${kills} kills`),
  };
}
