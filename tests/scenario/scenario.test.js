import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/input/index.js";
import { jsonSchema, resolveGroup, resolveOrder, resolveScenario } from "../../src/scenario/index.js";

const withGroups = (groups, rest = {}) => ({ teams: [{ name: "red", groups }], ...rest });
const withBuildings = (buildings, rest = {}) => ({ map: { size: [40, 40] }, teams: [{ buildings }], ...rest });
const walled = { map: { rows: ["....", ".#~.", "...."] } };
const named = (items, name) => items.find((item) => item.name === name);

describe("defaults", () => {
  test("are the numbers of the rules", async () => {
    const setup = await resolveScenario(withGroups([{ count: 10 }]));
    expect(setup).toMatchObject({
      seed: 1,
      tickRate: 60,
      rules: { friendlyFire: false, craters: false },
      end: { ticks: 36_000, capture: false },
      ground: { columns: 10, rows: 10, cellSize: 2, heights: null },
      groups: [{ type: 0, count: 10, place: { area: [0, 0, 20, 20] }, heading: null, order: { behavior: "advance" } }],
      types: [{ health: 300, radius: 0.9, speed: 6, turnRate: 120, attackRange: 30, weapons: [0] }],
      weapons: [
        { kind: "shell", speed: 60, damage: 10, reloadTicks: 60, fuelTicks: 60, lockRange: 0 },
        { kind: "seeker", speed: 24, damage: 10, reloadTicks: 10, fuelTicks: 100, lockRange: 50, steer: 216, gain: 4 },
        { kind: "salvo", speed: 30, damage: Infinity, reloadTicks: 60, fuelTicks: 600, lockRange: 50 },
        { kind: "cruise", speed: 20, damage: 300, reloadTicks: 300, blast: 8, altitude: 30 },
        { kind: "nuke", speed: 60, damage: Infinity, reloadTicks: 3600, blast: 60, altitude: 300 },
        { kind: "interceptor", speed: 90, reloadTicks: 30, fuelTicks: 120, lockRange: 60, altitude: 60 },
      ],
    });
  });

  test("durations become whole ticks, and at least one", async () => {
    const weapons = { shell: { reload: 0, fuel: 0.26 } };
    const setup = await resolveScenario(withGroups([], { tickRate: 10, weapons }));
    expect(setup.weapons[0]).toMatchObject({ reloadTicks: 1, fuelTicks: 3 });
  });

  test("a nuke has fuel to go up, across the largest map and down", async () => {
    const nuke = named((await resolveScenario(withGroups([], { map: { size: [8192, 8192] } }))).weapons, "nuke");
    expect((nuke.fuelTicks / 60) * nuke.speed).toBeGreaterThan(8192 * Math.SQRT2 + 600);
  });

  test("types and weapons start from the altered built-ins", async () => {
    const weapons = { seeker: { damage: 1 }, slow: { base: "seeker", speed: 12 } };
    const types = { scout: { sight: { range: 45 }, weapons: ["slow"] }, default: { sight: { angle: 90 } } };
    const setup = await resolveScenario(withGroups([], { weapons, types }));
    expect(setup.weapons[6]).toMatchObject({ name: "slow", kind: "seeker", speed: 12, damage: 1 });
    expect(setup.types[1]).toMatchObject({ name: "scout", sight: { range: 45, angle: 90 }, weapons: [6] });
  });

  test("attackRange is cut to the reach of the farthest weapon", async () => {
    const far = (...weapons) => ({ attackRange: 500, weapons });
    const types = { a: far(), b: far("seeker"), c: far("salvo"), d: far("seeker", "shell") };
    const setup = await resolveScenario(withGroups([], { types }));
    expect(setup.types.map((type) => type.attackRange)).toEqual([30, 0, 40, 50, 60]);
  });

  test("with no map, the ground holds all that is placed or named", async () => {
    const { ground } = await resolveScenario(withGroups([{ at: [[5, 61]], behavior: "goal", goal: [100, 0] }]));
    expect([ground.columns, ground.rows]).toEqual([51, 32]);
  });

  test("a goal is by default the enemy flags", async () => {
    const teams = [{ flag: [1, 1], groups: [{ count: 1, behavior: "goal" }] }, { flag: [9, 9] }, {}, { flag: [5, 5] }];
    expect((await resolveScenario({ teams })).groups[0].order.stops.join(" ")).toBe("9,9 5,5");
  });

  test("a footprint is the cells that the square overlaps", async () => {
    const { buildings } = await resolveScenario(withBuildings([{ type: "silo", at: [10, 11] }]));
    expect(buildings[0]).toMatchObject({ health: 500, weapon: 3, footprint: { left: 4, right: 5, top: 4, bottom: 6 } });
  });

  test("seeds past 32 bits stay distinct", async () => {
    const seeds = [0, 1, 2 ** 32, 2 ** 32 + 1, 2 ** 33, Number.MAX_SAFE_INTEGER];
    const setups = await Promise.all(seeds.map((seed) => resolveScenario(withGroups([], { seed }))));
    expect(new Set(setups.map((setup) => setup.seed)).size).toBe(seeds.length);
  });
});

describe("what is allowed", () => {
  test("points on the map's edges, goals in walls, overhanging areas and empty groups", async () => {
    const groups = [
      { at: [[8, 6]], behavior: "goal", goal: [3, 3] },
      { count: 0, area: [-5, -5, 6, 6] },
    ];
    expect((await resolveScenario(withGroups(groups, walled))).groups.map((group) => group.count)).toEqual([1, 0]);
  });

  test("small cells, if the default tank is not used", async () => {
    const rest = { map: { cellSize: 1 }, types: { tiny: { radius: 0.4 } } };
    expect((await resolveScenario(withGroups([{ type: "tiny", count: 1 }], rest))).ground.cellSize).toBe(1);
    await expect(resolveScenario(withGroups([{ count: 1 }], rest))).rejects.toThrow("types.default.radius");
  });

  test("the input is neither changed nor shared", async () => {
    const scenario = withGroups([{ at: [[1, 1]], speed: 3 }]);
    const before = structuredClone(scenario);
    await expect(resolveScenario(scenario)).rejects.toThrow(InputError);
    expect(scenario).toEqual(before);
    const at = [[1, 1]];
    expect((await resolveScenario(withGroups([{ at }]))).groups[0].place.at[0]).not.toBe(at[0]);
  });
});

describe("refusals", () => {
  const base = (at) => ({ type: "base", at });
  const withType = (type) => withGroups([], { types: { t: type } });
  test.each([
    [{}, "teams: expected a list, found nothing"],
    [{ teams: Array(17).fill({}) }, "from 1 to 16 teams"],
    [{ teams: [{ name: "a" }, { name: "a" }] }, 'teams[1].name: teams[0] is already called "a"'],
    [withGroups([{ cuont: 1 }]), 'teams[0].groups[0].cuont: unknown key "cuont"; did you mean "count"?'],
    [withGroups([{ count: 1, behavior: "petrol" }]), 'did you mean "patrol"?'],
    [withGroups([{ count: 1, policy: "kite" }]), 'a policy needs the behavior "policy"'],
    [withGroups([{ count: 1, type: "constructor" }]), 'unknown type "constructor"'],
    [withGroups([{ count: "5" }]), 'expected a whole number from 0 to 4,000,000, found "5"'],
    [withGroups([{ count: 3e6 }, { count: 3e6 }]), "6,000,000 tanks are over the limit of 4,000,000"],
    [withGroups([{}]), 'needs a "count"'],
    [withGroups([{ count: 1, at: [[1, 1]] }]), "not both"],
    [withGroups([{ at: [1, 1] }]), "expected a list of points"],
    [withGroups([{ at: [[1, NaN]] }]), "at[0]: expected a point [x, y], found [1, NaN]"],
    [withGroups([{ at: [[3, 3]] }], walled), "[3, 3] is in a wall"],
    [withGroups([{ at: [[4, 2]] }], walled), "[4, 2] is in water"],
    [withGroups([{ at: [[8.1, 0]] }], walled), "outside the map, which runs from [0, 0] to [8, 6]"],
    [withGroups([{ at: Array(1001).fill([1, 1]) }]), "at[1000]: [1, 1] is over the limit of 1,000"],
    [withGroups([{ count: 1, area: [8, 0, 5, 5] }], walled), "lies wholly outside"],
    [withGroups([{ count: 1, behavior: "goal" }]), "needs a goal, or an enemy with a flag"],
    [withGroups([{ count: 1, behavior: "patrol" }]), "needs at least one waypoint"],
    [withGroups([{ count: 1, goal: [1, 1] }]), 'a goal needs the behavior "goal", "flock" or "policy"'],
    [withType({ speed: 121 }), "types.t.speed: 121 is over the limit of 120"],
    [withType({ sight: { range: 513 } }), "from 0 to 512, found 513"],
    [withType({ weapons: ["nuke"] }), "a building's weapon"],
    [withType({ weapons: Array(4).fill("shell") }), "at most 3 weapons"],
    [withGroups([], { weapons: { gun: {} } }), 'needs a "base"'],
    [withGroups([], { weapons: { shell: { base: "seeker" } } }), "can't become"],
    [withGroups([], { weapons: { shell: { blast: 3 } } }), 'has no "blast"'],
    [withBuildings([base([1, 9])]), "not wholly inside"],
    [withBuildings([base([9, 9]), base([13, 9])]), "shares a cell with teams[0].buildings[0]"],
    [withBuildings([{ type: "silo", at: [9, 9], weapon: "nuke" }]), 'only weapons with the base "cruise"'],
    [{ teams: [{ buildings: [base([9, 9])], groups: [{ at: [[7, 7]] }] }] }, "is in a building"],
  ])("%#: $1", async (scenario, message) => {
    await expect(resolveScenario(scenario)).rejects.toThrow(message);
  });

  test("faults of shape and of meaning come together, without echoes", async () => {
    const groups = [{ count: -1 }, { cuont: 1, type: "scuot" }, { at: [[3, 3]] }];
    const error = await resolveScenario(withGroups(groups, { ...walled, tpyes: { scout: {} } })).catch((e) => e);
    expect(error.problems.map(({ path }) => path.join(".")).sort()).toEqual([
      "teams.0.groups.0.count",
      "teams.0.groups.1.cuont",
      "teams.0.groups.1.type",
      "teams.0.groups.2.at.0",
      "tpyes",
    ]);
  });

  test("any value in any place gives a setup or an InputError", async () => {
    const places = [
      (value) => value,
      (map) => withGroups([{ count: 1 }], { map }),
      (group) => withGroups([group]),
      (at) => withGroups([{ at }]),
      (area) => withGroups([{ count: 1, area }]),
      (at) => withBuildings([base(at)]),
      (weapons) => withGroups([], { weapons }),
      withType,
    ];
    const values = fc.oneof(fc.anything({ withBigInt: true }), fc.array(fc.double(), { maxLength: 4 }));
    const property = fc.asyncProperty(fc.constantFrom(...places), values, async (place, value) => {
      const result = await resolveScenario(place(value)).catch((error) => error);
      expect(result instanceof InputError || result.ground.cells.length > 0).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

test("commands get the same checks as scenarios", async () => {
  const setup = await resolveScenario(withGroups([], walled));
  expect(resolveGroup({ count: 2 }, setup, 0, ["group"])).toMatchObject({ count: 2, place: { area: [0, 0, 8, 6] } });
  expect(() => resolveGroup({ at: [[3, 3]] }, setup, 0, ["group"])).toThrow("group.at[0]: [3, 3] is in a wall");
  expect(() => resolveGroup({ cont: 1 }, setup, 0, ["group"])).toThrow('group.cont: unknown key "cont"');
  expect(resolveOrder({ behavior: "flock", goal: [1, 2] }, setup, 0, []).stops).toEqual([[1, 2]]);
  expect(() => resolveOrder({ behavior: "patrol", waypoints: [[9, 9]] }, setup, 0, [])).toThrow("waypoints[0]");
});

test("the JSON Schema describes and types every field, and requires only what has no default", () => {
  const required = [];
  const visit = (schema) => {
    required.push(...(schema.required ?? []));
    for (const [key, property] of Object.entries(schema.properties ?? {})) {
      expect(property.description, key).toBeTruthy();
      expect(property.type ?? property.anyOf, key).toBeTruthy();
      visit(property);
    }
    for (const inner of [schema.items, schema.additionalProperties]) if (inner) visit(inner);
  };
  visit(jsonSchema());
  expect(required).toEqual(["teams", "type", "at", "file"]);
});
