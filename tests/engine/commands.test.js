// Battles that take commands for ever.
import { InputError, restoreBattle, TankState } from "enfilade";
import { expect, onTestFinished, test } from "vitest";
import { distance, positionOf, rows, seededRandom, start } from "../support/battles.js";

async function restored(battle, options) {
  const copy = await restoreBattle(battle.snapshot(), { threads: 1, ...options });
  onTestFinished(() => copy.dispose());
  return copy;
}

test("orders that no tank has are dropped, alike in a restored battle", async () => {
  const policies = { red: { decide: ({ orders }) => void orders.throttle.fill(1) } };
  const teams = [{ name: "red", groups: [{ count: 30, behavior: "policy" }] }];
  const battle = await start({ map: { generate: "city", size: [300, 300] }, teams }, { threads: 1, policies });
  const random = seededRandom(4);
  const anywhere = () => [random() * 300, random() * 300];
  const work = () =>
    [
      { behavior: "goal", goal: anywhere() },
      { behavior: "policy", goal: anywhere() },
      { behavior: "patrol", waypoints: [anywhere(), anywhere(), [9, 9], [9, 9]] },
    ][Math.floor(random() * 3)];
  const sizes = [];
  for (let round = 0; round < 8; round++) {
    const copy = await restored(battle, { policies });
    let last;
    for (let tick = 0; tick < 20; tick++) {
      for (let order = 0; order < 10; order++) {
        last = { type: "order", tanks: [Math.floor(random() * 30)], ...work() };
        for (const each of [battle, copy]) each.command(last);
      }
      for (const each of [battle, copy]) each.step();
    }
    expect(copy.hash()).toBe(battle.hash());
    expect(battle.inspectTank(last.tanks[0]).policy).toBe(last.behavior === "policy" ? "red" : undefined);
    sizes.push([battle.snapshot().length, battle.profile.bytes.total]);
  }
  for (const kind of [0, 1]) expect(sizes[7][kind] / sizes[3][kind]).toBeLessThan(1.3);
});

test("waves that take the places of the dead fight as in a restored battle", async () => {
  const types = { default: { health: 10, weapons: ["shell", "seeker"] } };
  const teams = ["red", "blue"].map((name) => ({ name, groups: [{ count: 40 }] }));
  const battle = await start({ map: { size: [100, 100] }, types, teams });
  for (let round = 0; round < 7; round++) {
    const copy = await restored(battle);
    for (let wave = 0; wave < 12; wave++) {
      for (const each of [battle, copy]) {
        each.command({ type: "spawn", team: wave % 2 ? "red" : "blue", group: { count: 1 + (wave % 5) * round } });
        each.step(7);
      }
    }
    expect(copy.hash()).toBe(battle.hash());
  }
  expect(battle.tanks.state.filter((state) => state === TankState.dead).length).toBeGreaterThan(200);
});

test("a policy is given the living by rising id, among any number of dead", async () => {
  let ids;
  const decide = (batch) => {
    ids = [...batch.ids];
    batch.orders.autoGun.fill(1);
  };
  const red = { name: "red", groups: [{ count: 1500, behavior: "policy" }] };
  const blue = { name: "blue", groups: [{ at: [[50, 50]], type: "gunner", behavior: "manual" }] };
  const types = { default: { weapons: [] }, gunner: { weapons: ["salvo"] } };
  const scenario = { map: { size: [100, 100] }, types, weapons: { salvo: { lockRange: 62 } }, teams: [red, blue] };
  const battle = await start(scenario, { threads: 1, policies: { red: { every: 1, decide } } });
  battle.command({ type: "fire", tank: 1500, weapon: "salvo" });
  battle.step(300);
  battle.command({ type: "spawn", team: "red", group: { count: 3, behavior: "policy" } });
  battle.step();
  const { team, state } = battle.tanks;
  expect(ids).toEqual([...team.keys()].filter((id) => team[id] === 0 && state[id] !== TankState.dead));
  expect(ids.length).toBeLessThan(100);
});

test.each([
  { type: "drive", tank: 0, throttle: 1.5, turn: 0 },
  { type: "drive", tank: 0, throttle: "1", turn: 0 },
  { type: "drive", tank: 0.5, throttle: 1, turn: 0 },
  { type: "drive", tank: -1, throttle: 1, turn: 0 },
  { type: "drive", tank: 0, throttle: 1, turn: Number.NaN },
  { type: "drive", tank: 0, throttle: 1, turn: 0, speed: 1 },
  { type: "aim", tank: 0, at: [1, 2, 3] },
  { type: "aim", tank: 0, at: [1, Infinity] },
  { type: "fire", tank: 0, weapon: 0 },
  null,
])("%j is refused", async (command) => {
  const battle = await start({ map: { size: [20, 20] }, teams: [{ groups: [{ count: 1 }] }] });
  expect(() => battle.command(command)).toThrow(InputError);
});

test("spawns in one tick keep clear of each other, and one that does not fit takes no room", async () => {
  const battle = await start({ map: { size: [20, 20] }, teams: [{ name: "red" }] });
  const spawn = (group) => battle.command({ type: "spawn", team: "red", group: { behavior: "hold", ...group } });
  spawn({ at: [[1, 1]] });
  for (let group = 0; group < 9; group++) spawn({ count: 10 });
  expect(() => spawn({ count: 10 })).toThrow("at most 9 fit");
  spawn({ count: 9 });
  battle.step();
  const cellOf = (_, id) => `${positionOf(battle, id).map((coordinate) => Math.floor(coordinate / 2))}`;
  expect(new Set(Array.from({ length: 100 }, cellOf)).size).toBe(100);
});

test("a few tanks in a wide area go to its largest piece of ground, however little of it is open", async () => {
  const placed = async (map, count) => {
    const battle = await start({ map: { rows: map }, teams: [{ groups: [{ count }] }] });
    return Array.from({ length: count }, (_, id) => positionOf(battle, id));
  };
  const spread = await placed(rows(400, 400, [100, 0, 1, 400]), 60);
  expect(Math.min(...spread.map(([x]) => x))).toBeGreaterThan(202);
  expect(Math.max(...spread.map((point) => distance(point, spread[0])))).toBeGreaterThan(400);
  const cramped = await placed(rows(400, 400, [0, 0, 400, 400], [7, 7, 3, 1, "."]), 3);
  expect(cramped.map(([x]) => Math.floor(x / 2))).toEqual([7, 8, 9]);
});
