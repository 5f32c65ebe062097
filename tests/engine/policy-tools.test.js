import { readFileSync } from "node:fs";
import {
  atan2,
  Cell,
  compilePolicy,
  cos,
  playRecording,
  policyTraceCsv,
  recordBattle,
  restoreBattle,
  sin,
  TankState,
} from "enfilade";
import { describe, expect, onTestFinished, test } from "vitest";
import { distance, dummy, positionOf, rows, seededRandom, start, tank, versus } from "../support/battles.js";

const piloted = (at, rest) => tank(at, { behavior: "policy", ...rest });
const withPolicy = (scenario, red, more) => start(scenario, { policies: { red }, threads: 1, ...more });

/** What `read` makes of the decision at the last of some ticks. */
async function ask(scenario, observe, read, ticks = 1) {
  let answer;
  const decide = (decision) => {
    answer = read(decision);
  };
  (await withPolicy(scenario, { observe, decide })).step(ticks);
  return answer;
}

async function play(bytes) {
  const playback = await playRecording(bytes);
  onTestFinished(() => playback.dispose());
  return playback;
}

test("the engine's trigonometry is that of Math, and exact at quarter turns", () => {
  const random = seededRandom(1);
  let worst = 0;
  for (let round = 0; round < 20_000; round++) {
    const [a, b] = [40 * random() - 20, 40 * random() - 20];
    worst = Math.max(
      worst,
      ...[sin(a) - Math.sin(a), cos(a) - Math.cos(a), atan2(a, b) - Math.atan2(a, b)].map(Math.abs),
    );
  }
  expect(worst).toBeLessThan(2e-11);
  expect([sin(Math.PI), cos(Math.PI), cos(Math.PI / 2), atan2(0, 0), atan2(0, -1)]).toEqual([0, -1, 0, 0, Math.PI]);
  expect([sin(Number.NaN), atan2(1, Number.NaN), Math.abs(sin(1e300)) <= 1]).toEqual([Number.NaN, Number.NaN, true]);
});

test("a policy can import that trigonometry", async () => {
  const policy = await compilePolicy(
    'import { cos } from "enfilade"; export default { params: { a: cos(1) }, decide() {} };',
    "a.js",
  );
  expect(policy.params.a).toBe(cos(1));
});

describe("a policy knows", () => {
  const map = { rows: rows(20, 10, [5, 0, 1, 10, "~"], [10, 0, 1, 6]) };
  const scenario = versus([piloted([3, 5])], [dummy([35, 5])], { map });

  test("the ground, where water stops tanks and not sight", async () => {
    const answers = await ask(scenario, { rays: 1 }, ({ ground, obs }) => ({
      cells: [3, 11, 21, -1, Number.NaN].map((x) => ground.cellAt(x, 5)),
      sight: [ground.lineOfSight(3, 5, 19, 5), ground.lineOfSight(3, 5, 35, 5)],
      rays: [
        obs.rays[0],
        ground.ray(3, 5, 0),
        ground.ray(3, 5, 0, 9),
        ground.ray(3, 15, 0),
        ground.ray(3, 5, Math.PI),
        ground.ray(3, 5, Number.NaN),
      ],
    }));
    expect(answers.cells).toEqual([Cell.ground, Cell.water, Cell.wall, Cell.wall, Cell.wall]);
    expect(answers.sight).toEqual([true, false]);
    expect(answers.rays.map((ray) => Number(ray.toFixed(6)))).toEqual([7, 17, 9, 37, 3, 0]);
  });

  test("the ground only while it decides", async () => {
    const ground = await ask(scenario, {}, (decision) => decision.ground);
    expect(() => ground.cellAt(1, 1)).toThrow("only during decide");
  });

  test("its type's figures", async () => {
    const type = await ask(scenario, {}, ({ types, obs }) => types[obs.self.type[0]]);
    expect(type).toMatchObject({ health: 300, speed: 6, weapons: [{ name: "shell", speed: 60, reload: 1 }] });
    expect(type.turnRate).toBeCloseTo((2 * Math.PI) / 3);
  });

  test("a neighbour's heading and armour, its own ammunition, and who attacks whom", async () => {
    const more = {
      weapons: { shell: { ammo: 4 } },
      types: { plated: { weapons: [], armor: { front: 0.75, side: 0.25 } } },
    };
    const enemies = [tank([60, 50], { type: "plated", heading: 180 }), tank([70, 52], { type: "plated", heading: 90 })];
    const observe = { enemies: 3, friends: 1, armor: true, ammo: true, claims: true };
    const read = ({ obs, orders }) => {
      orders.fire.fill(1);
      return [obs.enemies.heading, obs.armor, obs.ammo, obs.claims].map((values) => [...values]);
    };
    expect(await ask(versus([piloted([50, 50]), tank([50, 55])], enemies, more), observe, read, 5)).toEqual([
      [Math.PI, Math.PI / 2, 0].map(Math.fround),
      [0.75, 0.25, 0],
      [0.75, 0, 0],
      [1, 0, 0],
    ]);
  });
});

describe("a goal", () => {
  const scenario = versus([piloted([3, 5])], [dummy([15, 3])], { map: { rows: rows(20, 10, [10, 0, 1, 6]) } });
  const sending = (goalAt) => ({
    every: 6,
    decide({ tick, orders }) {
      const goal = goalAt(tick);
      orders.autoDrive[0] = orders.autoGun[0] = 1;
      if (goal) [orders.hasGoal[0], orders.goalX[0], orders.goalY[0]] = goal;
    },
  });

  test("is reached round a wall and past an enemy, and holds until it is changed", async () => {
    const battle = await withPolicy(
      scenario,
      sending((tick) => (tick === 0 ? [1, 30, 5] : tick === 900 && [0, 0, 0])),
    );
    battle.step(900);
    expect(distance(positionOf(battle, 0), [30, 5])).toBeLessThan(0.5);
    expect(battle.heldOrders()).toMatchObject([{ goalX: 30, goalY: 5, autoDrive: true }]);
    battle.step(2);
    expect(battle.tanks.state[0]).toBe(TankState.advancing);
  });

  test("may change at each decision, off the map too, across a snapshot and in a recording", async () => {
    const policy = sending((tick) => [tick % 60 > 0 ? 1 : 0, (tick * 7.3) % 60, 25 - (tick % 31)]);
    const battle = await withPolicy(scenario, policy);
    const pieces = [];
    const recorder = recordBattle(battle, (bytes) => pieces.push(bytes));
    battle.step(303);
    const restored = await restoreBattle(battle.snapshot(), { policies: { red: policy } });
    onTestFinished(() => restored.dispose());
    for (const each of [battle, restored]) each.step(300);
    recorder.finish();
    const playback = await play(Buffer.concat(pieces));
    await playback.play();
    expect([restored.hash(), playback.battle.hash(), playback.mismatch]).toEqual([battle.hash(), battle.hash(), null]);
  });
});

test("what a policy draws reaches the frame until its next decision, and not the hash", async () => {
  const scenario = versus([piloted([3, 5])], [dummy([35, 5])]);
  const decide = ({ tick, debug }) => {
    debug.line(1, 2, 3, Number.NaN);
    if (tick > 0) return;
    debug.line(1, 2, 3, 4, "red");
    debug.ring(1, 2, 5);
    debug.label(1, 2, 7);
  };
  const [drawing, plain] = [
    await withPolicy(scenario, { every: 5, decide }),
    await withPolicy(scenario, { every: 5, decide() {} }),
  ];
  for (const battle of [drawing, plain]) battle.step(5);
  expect(drawing.frame(0).debug).toEqual([
    { kind: "line", x: 1, y: 2, toX: 3, toY: 4, color: "red" },
    { kind: "ring", x: 1, y: 2, radius: 5 },
    { kind: "label", x: 1, y: 2, text: "7" },
  ]);
  expect(drawing.hash()).toBe(plain.hash());
  drawing.step();
  expect(drawing.frame(0).debug).toEqual([]);
});

test("a trace can have each unit's orders and memory", async () => {
  const decide = ({ orders, memory }) => {
    [orders.throttle[0], orders.aim[0], orders.fire[0]] = [0.5, 0, 1];
    memory.set([-1, 2.5]);
  };
  const battle = await withPolicy(versus([piloted([3, 5])], [dummy([35, 5])]), { memory: 2, decide });
  battle.step();
  const names = policyTraceCsv.header.trim().split(",");
  const [own, other] = [...policyTraceCsv.rows(battle)].map((row) =>
    Object.fromEntries(
      row
        .trimEnd()
        .split(",")
        .map((cell, at) => [names[at], cell]),
    ),
  );
  expect(own).toMatchObject({
    policy: "red",
    throttle: "0.5",
    aim: "0",
    fire: "1",
    autoGun: "0",
    goalX: "",
    memory: "[-1 2.5]",
  });
  expect(other).toMatchObject({ id: "1", policy: "", memory: "" });
});

describe("a recorded decision", () => {
  test("takes next to no room while the orders stay as they are", async () => {
    const decide = ({ orders, memory }) => [orders.throttle, orders.autoGun, memory].map((values) => values.fill(1));
    const battle = await withPolicy(versus([{ count: 1000, behavior: "policy" }], []), { memory: 4, decide });
    let bytes = 0;
    battle.step();
    recordBattle(battle, (piece) => {
      if (battle.tick > 1) bytes += piece.length;
    });
    battle.step(11);
    expect(bytes / 10 / 1000).toBeLessThan(0.5);
  });

  test("that is damaged is refused or passed over, and harms nothing", async () => {
    const scenario = versus([{ count: 5, behavior: "policy" }], []);
    const heard = [];
    const source = await withPolicy(scenario, {
      memory: 1,
      decide: ({ orders, random }) => orders.turn.fill(random(0)),
    });
    source.watch({ hear: (commands) => heard.push(...commands) });
    source.step();
    const battle = await start(scenario, { holdOrders: true });
    const random = seededRandom(2);
    let refused = 0;
    for (let round = 0; round < 300; round++) {
      const bytes = Buffer.from(heard[0].packed, "base64");
      bytes[Math.floor(random() * bytes.length)] = 256 * random();
      try {
        battle.command({ ...heard[0], packed: bytes.toString("base64") });
      } catch (error) {
        expect(error.message).toContain("does not unpack");
        refused++;
      }
      battle.step();
    }
    expect(refused).toBeGreaterThan(10);
    (await restoreBattle(battle.snapshot(), { holdOrders: true })).dispose();
  });

  test("of rules 1 still gives its orders and memory", async () => {
    const playback = await play(readFileSync(new URL("../fixtures/format-1-policies.recording", import.meta.url)));
    await playback.seek(35);
    expect(playback.battle.heldOrders().slice(0, 2)).toMatchObject([
      { throttle: 0.5, turn: Math.fround(0.3), memory: [30] },
      { throttle: 0.5, memory: [31] },
    ]);
  });
});
