// What the rules promise of any mix of arms, on random battles. ARMS_SEEDS=2000 tries more of them.
import { expect, test } from "vitest";
import { createBattle, EventKind } from "../../build/checked/index.js";
import { randomArms } from "../support/random-arms.js";

const seeds = Array.from({ length: Number(process.env.ARMS_SEEDS ?? 40) }, (_, index) => index + 1);
const patiently = { timeout: 10_000 * seeds.length };

async function fighting(scenarios, work) {
  const battles = await Promise.all(scenarios.map((scenario) => createBattle(scenario, { threads: 1, events: true })));
  try {
    work(...battles);
  } finally {
    for (const battle of battles) battle.dispose();
  }
}

/** Whether a shot that flew straight to the best point would get there, found by trying every moment of its flight. */
function isInReach({ tanks }, shooter, target, { speed, fuel, lockRange = Infinity }) {
  const gapAt = (time) =>
    Math.hypot(
      ...["x", "y"].map((axis) => tanks[axis][target] + time * tanks[`v${axis}`][target] - tanks[axis][shooter]),
    );
  const times = Array.from({ length: 101 }, (_, step) => (fuel * step) / 100);
  const HULL = 0.9;
  return (
    gapAt(0) <= Math.min(speed * fuel, lockRange) + 1e-3 && times.some((time) => gapAt(time) <= speed * time + HULL)
  );
}

test("no limited shot is fired at a tank out of its reach", patiently, async () => {
  let shots = 0;
  for (const seed of seeds) {
    const scenario = randomArms(seed);
    await fighting([scenario], (battle) => {
      while (battle.tick < 60 * scenario.tickRate && !battle.outcome) {
        battle.step();
        const { kind, weapon, missile, subject } = battle.events;
        for (const row of kind.keys()) {
          const fields = scenario.weapons[battle.weapons[weapon[row]]];
          if (kind[row] !== EventKind.launch || fields.ammo === "unlimited") continue;
          const { tanks, missiles } = battle;
          const target =
            fields.base === "salvo" ? missiles.target[missiles.id.indexOf(missile[row])] : tanks.target[subject[row]];
          // A tank that is hit may have another target by the end of the tick, and one that dies stands still.
          if (!(target >= 0) || kind.some((each, other) => each === EventKind.hit && subject[other] === subject[row]))
            continue;
          expect(isInReach(battle, subject[row], target, fields), `seed ${seed}, tick ${battle.tick}`).toBe(true);
          shots++;
        }
      }
    });
  }
  expect(shots).toBeGreaterThan(5 * seeds.length);
});

test("an advancing army destroys all that it can reach and hurt", patiently, async () => {
  for (const seed of seeds) {
    const scenario = randomArms(seed);
    const hasSalvos = scenario.weapons.main.base === "salvo";
    await fighting([scenario], (battle) => {
      const isPrey = (id) =>
        battle.tanks.team[id] === 1 && (hasSalvos || battle.types[battle.tanks.type[id]] !== "bunker");
      const left = () => [
        ...battle.tanks.health.filter((health, id) => health > 0 && isPrey(id)),
        ...(hasSalvos ? [] : battle.buildings.health.filter((health) => health > 0)),
      ];
      while (left().length > 0 && battle.tick < 1800 * scenario.tickRate) battle.step(10 * scenario.tickRate);
      expect(left(), `seed ${seed}`).toEqual([]);
    });
  }
});

test("toughness is the same to everyone, whether it is health or all-round armour", patiently, async () => {
  for (const seed of seeds) {
    const armored = randomArms(seed);
    // Armour is nothing to a salvo.
    for (const weapon of Object.values(armored.weapons)) {
      if (weapon.base === "salvo") Object.assign(weapon, { base: "shell", lockRange: undefined });
    }
    const { armor, health, ...tough } = armored.types.tough;
    const types = { ...armored.types, tough: { ...tough, health: Math.round(health / (1 - armor.front)) } };
    await fighting([armored, { ...armored, types }], (one, other) => {
      for (let seconds = 0; seconds < 60; seconds++) {
        for (const battle of [one, other]) battle.step(armored.tickRate);
        const choices = ({ tanks }) => [tanks.target, tanks.x, tanks.y].join();
        expect(choices(one), `seed ${seed}, tick ${one.tick}`).toBe(choices(other));
      }
    });
  }
});
