import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { createBattle, InputError, restoreBattle } from "enfilade";
import { beforeAll, describe, expect, test } from "vitest";
import { seededRandom } from "../support/battles.js";
import { eventful, playScript } from "../support/eventful.js";
import { editSnapshot, joinFile, splitFile, word } from "../support/file-format.js";

const [SALVO, CRUISE] = [2, 3];
let snapshot;

beforeAll(async () => {
  const battle = await createBattle(eventful, { threads: 1 });
  playScript(battle, 70);
  snapshot = battle.snapshot();
  battle.dispose();
});

async function refusal(bytes) {
  const error = await restoreBattle(bytes, { threads: 1 }).then(
    (battle) => battle.dispose(),
    (reason) => reason,
  );
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

describe("the file", () => {
  test("is refused when it is empty, foreign, newer or not bytes at all", async () => {
    expect(await refusal(new Uint8Array())).toMatch(/not an Enfilade snapshot: it is empty/);
    expect(await refusal(Buffer.from('{ "teams": [] }'))).toMatch(/not an Enfilade snapshot/);
    expect(await refusal(readFileSync(new URL("../fixtures/format-1.recording", import.meta.url)))).toMatch(
      /a recording/,
    );
    expect(await refusal(snapshot.with(8, 2))).toMatch(/newer format 2/);
    expect(await refusal("battle.snapshot")).toMatch(/expected the bytes/);
  });

  test("is refused when cut short, or when any byte is changed", async () => {
    for (let offset = 8; offset < snapshot.length; offset += offset < 60 ? 1 : 41) {
      expect(await refusal(snapshot.subarray(0, offset))).toMatch(/cut short/);
      expect(await refusal(snapshot.with(offset, snapshot[offset] ^ 4))).toMatch(/damaged|newer/);
    }
  });

  test("cannot unpack to more than it declares, nor declare more than a battle can hold", async () => {
    const { preamble, parts } = splitFile(snapshot);
    const withBody = (index, ...body) =>
      joinFile({ preamble, parts: parts.with(index, { ...parts[index], body: Buffer.concat(body) }) });
    const bomb = deflateRawSync(Buffer.alloc(1 << 22));
    expect(await refusal(withBody(0, word(100), bomb))).toMatch(/the 100 bytes that it declares/);
    expect(await refusal(withBody(0, word(2 ** 31), bomb))).toMatch(/over the limit/);
    expect(await refusal(withBody(1, word(bomb.length), bomb))).toMatch(/the 51 bytes that it declares/);
    const declaring = (table, rows) => editSnapshot(snapshot, ({ listing }) => Object.assign(listing(table), { rows }));
    expect(await refusal(declaring("missiles", 2 ** 30))).toMatch(/over the limit/);
    expect(await refusal(declaring("tanks", 2 ** 30))).toMatch(/table tanks has 1073741824 rows, where 51 belong/);
  });
});

describe("a value with a sound checksum", () => {
  const set = (table, column, row, value) => (file) => {
    file[table][column][typeof row === "function" ? row(file) : row] = value;
  };
  const firstOf = (weapon) => (file) => file.missiles.weapon.indexOf(weapon);
  const inScenario = (edit) => (file) => edit(file.header.scenario);

  test.each([
    [/tanks\[3\]\.x: expected a number from .* found NaN/, set("tanks", "x", 3, Number.NaN)],
    [/tanks\[3\]\.y/, set("tanks", "y", 3, 500)],
    [/tanks\[3\]\.aimX.*Infinity/, set("tanks", "aimX", 3, Number.POSITIVE_INFINITY)],
    [/tanks\[3\]\.id/, set("tanks", "id", 3, 4)],
    [/tanks\[3\]\.team/, set("tanks", "team", 3, 1)],
    [/tanks\[3\]\.type/, set("tanks", "type", 3, 3)],
    [/tanks\[3\]\.state/, set("tanks", "state", 3, 99)],
    [/tanks\[3\]\.order/, set("tanks", "order", 3, 77)],
    [/tanks\[3\]\.leg/, set("tanks", "leg", 3, 1)],
    [/tanks\[3\]\.sees/, set("tanks", "sees", 3, 51)],
    [/tanks\[3\]\.health/, set("tanks", "health", 3, -5)],
    [/tanks\[3\]\.readyAt1: an empty mount is loaded/, set("tanks", "readyAt1", 3, 0)],
    [/tanks\[0\]\.target: it aims at a tank/, set("tanks", "aim", 0, 2)],
    [/tanks\[0\]\.state: it has arrived/, set("tanks", "state", 0, 4)],
    [/tanks\[0\]\.x: the tank is in a wall/, (file) => [set("tanks", "x", 0, 60)(file), set("tanks", "y", 0, 5)(file)]],
    [/roster\[3\]\.group/, set("roster", "group", 3, 40)],
    [/missiles\[0\]\.weapon/, set("missiles", "weapon", 0, 6)],
    [/missiles\[0\]\.owner/, set("missiles", "owner", 0, 51)],
    [/missiles\[0\]\.fuel/, set("missiles", "fuel", 0, 0)],
    [/missiles\[0\]\.id: no missile has been given/, set("missiles", "id", 0, 1e6)],
    [/missiles\[1\]\.id: .* no two the same/, ({ missiles }) => missiles.id.fill(missiles.id[0])],
    [/a salvo missile needs a target/, set("missiles", "target", firstOf(SALVO), -1)],
    [/the aim point is outside the map/, set("missiles", "aimX", firstOf(CRUISE), 1e9)],
    [/the missile is outside the map/, set("missiles", "x", firstOf(CRUISE), -9)],
    [/a cruise does not fly that way/, set("missiles", "state", firstOf(CRUISE), 0)],
    [/buildings\[0\]\.x/, set("buildings", "x", 0, 50)],
    [/buildings\[0\]\.cleared/, set("buildings", "cleared", 0, 1)],
    [/buildings\[0\]\.health/, set("buildings", "state", 0, 0)],
    [/orders\[1\]\.stops/, set("orders", "behavior", 1, 3)],
    [/orders\[1\]\.firstStop/, set("orders", "firstStop", 1, 1)],
    [/stops\[0\]\.x/, set("stops", "x", 0, -1)],
    [/beacons\[0\]\.cell/, set("routes.beacons", "cell", 0, 0)],
    [/cells\[0\]\.at: it does not agree with the buildings/, set("ground.cells", "at", 0, 3)],
    [/heights\[0\]\.at/, set("ground.heights", "at", 0, Number.NaN)],
    [/battle\[0\]\.tick/, set("battle", "tick", 0, -1)],
    [/battle\[0\]\.winner/, set("battle", "winner", 0, 2)],
    [/tanks\.state holds levitating/, ({ listing }) => listing("tanks", "state").names.fill("levitating")],
    [/scenario\.tickRate/, inScenario((scenario) => Object.assign(scenario, { tickRate: 0 }))],
    [/radius: 5 is over the limit/, inScenario(({ types }) => Object.assign(types[0], { radius: 5 }))],
    [/types\[0\]\.weapons/, inScenario(({ types }) => types[0].weapons.push(CRUISE))],
    [/weapons\[1\]\.lockRange/, inScenario(({ weapons }) => Object.assign(weapons[1], { lockRange: 1e9 }))],
    [/not wholly inside the map/, inScenario(({ teams }) => teams[0].buildings[0].at.fill(900))],
    [/there is no tank 51/, ({ header }) => header.queue.push({ type: "aim", tank: 51, at: [0, 0] })],
  ])("is refused: %s", async (message, edit) => {
    expect(await refusal(editSnapshot(snapshot, edit))).toMatch(message);
  });

  test("that is changed at random is refused, or gives a battle that can be run and saved again", async () => {
    const random = seededRandom(1);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const values = [0, 1, 2, 3, 4, 5, 50, -1, 0.5, 119.99, 255, 1e9, -1e9, 1e18, 1e-30];
    let accepted = 0;
    for (let trial = 0; trial < 80; trial++) {
      let change;
      const edited = editSnapshot(snapshot, (file) => {
        const table = pick(["tanks", "tanks", "missiles", pick(file.header.tables).name]);
        const [column, rows] = pick(Object.entries(file[table]));
        const row = Math.floor(random() * rows.length);
        rows[row] = pick(values);
        change = `${table}[${row}].${column} = ${rows[row]}`;
      });
      const battle = await restoreBattle(edited, { threads: 1 }).catch((error) => {
        expect(error, change).toBeInstanceOf(InputError);
      });
      if (!battle) continue;
      accepted++;
      expect(() => battle.step(60), change).not.toThrow();
      await expect(
        restoreBattle(battle.snapshot()).then((again) => again.dispose()),
        change,
      ).resolves.toBeUndefined();
      battle.dispose();
    }
    expect(accepted).toBeGreaterThan(20);
  });
});
