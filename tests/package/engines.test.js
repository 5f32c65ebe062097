import * as enfilade from "enfilade";
import { describe, expect, test } from "vitest";
import versions from "../../src/engine/rules-versions.json";
import pins from "../fixtures/hashes.json";
import trainings from "../fixtures/training.json";
import { fingerprintOf } from "../support/fingerprint.js";
import { hashPinned, recordPinned, trainPinned } from "../support/pinned.js";

const REPIN =
  "Unless a rule was meant to change, this is a fault, and `ENFILADE_KERNEL=checked npm test` may show where. " +
  "Only for a new rule, run `npm run pin`";
const expected = Object.fromEntries(pins.map(({ scenario, hash }) => [scenario, { run: hash, forked: hash }]));

describe("the pins", () => {
  test("cover every built-in scenario", () => {
    expect(pins.map(({ scenario }) => scenario)).toEqual(Object.keys(enfilade.builtInScenarios));
  });

  test("cannot change unless the rules version does", () => {
    expect(fingerprintOf(pins), `The pins are not those of this rules version. ${REPIN}`).toBe(versions.at(-1));
    expect(enfilade.RULES_VERSION).toBe(versions.length);
  });
});

describe("Node", () => {
  test("gives ten seeds ten battles, and each again when it is run alone", async () => {
    const scenario = enfilade.scaleScenario(await enfilade.loadScenario("melee"), 40);
    const endOf = (battle) => {
      battle.step(60);
      const end = String(battle.tanks.x);
      battle.dispose();
      return end;
    };
    const seeds = Array.from({ length: 10 }, (_, seed) => seed);
    const together = await Promise.all(seeds.map((seed) => enfilade.createBattle({ ...scenario, seed })));
    const ends = together.map(endOf);
    expect(new Set(ends).size).toBe(10);
    for (const seed of seeds.toReversed()) {
      expect(endOf(await enfilade.createBattle({ ...scenario, seed }))).toBe(ends[seed]);
    }
  });

  test.each(pins)("gives $scenario its pinned hash on 1, 3 and 4 threads", async (pin) => {
    for (const threads of [1, 3, 4]) expect(await hashPinned(enfilade, pin, threads), REPIN).toBe(pin.hash);
  });

  test("trains to the pinned files on 1 and 3 threads", async () => {
    for (const threads of [1, 3]) expect(await trainPinned(enfilade, threads), REPIN).toEqual(trainings);
  });

  test("gives the pinned hashes on 2 threads while recording, and again from the recording", async () => {
    expect(await recordPinned(enfilade, pins, 2)).toEqual(expected);
  });
});
