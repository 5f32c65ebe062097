import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { loadScenario, parseScenario, resolveScenario } from "../../src/scenario/index.js";

const folder = mkdtempSync(join(tmpdir(), "enfilade-"));
afterAll(() => rmSync(folder, { recursive: true }));

function write(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test("a byte-order mark, CRLF, comments and trailing commas change nothing", async () => {
  const text = '\uFEFF// é\r\n{ "$schema": "s", /* x */\r\n\r\n"teams": [{ "name": "équipe", },], }\r\n\r\n';
  const expected = { $schema: "s", teams: [{ name: "équipe" }] };
  expect(parseScenario(text)).toStrictEqual(expected);
  expect(await loadScenario(write("messy.json", text))).toStrictEqual(expected);
});

test("a map file is found beside the scenario, by path or URL", async () => {
  mkdirSync(join(folder, "mes cartes"));
  const map = write("mes cartes/île #1.map", "type octile\nheight 1\nwidth 2\nmap\n.@\n");
  const file = write("mes cartes/été.json", '{ "map": { "file": "île #1.map" }, "teams": [{}] }');
  for (const source of [file, pathToFileURL(file)]) {
    const scenario = await loadScenario(source);
    expect(scenario.map.file).toBe(map);
    expect([...(await resolveScenario({ ...scenario })).ground.cells]).toEqual([0, 2]);
  }
});

test.each([
  ['{\n  "seed": 1,\n  "seed": 2, "teams": [{}] }', 'a.json:3:3: seed: the key "seed" is already on line 2'],
  ['{\n  "seed": 1\n  "teams": [] }', "a.json:3:3: expected a comma"],
  ['{\r\n  "teams": [{ "nmae": "x" }] }', 'a.json:2:15: teams[0].nmae: unknown key "nmae"; did you mean "name"?'],
  ["{ “seed”: 1 }", "a.json:1:3: expected a number, true, false, or a name in straight double quotes"],
  ["", "a.json:1:1: expected a value, found the end of the file"],
  ['{ "__proto__": {} }', "a.json:1:3"],
  ["[".repeat(100_000), "a.json:1:33: nested deeper than the limit of 32"],
])("bad text %# is refused with its place", (text, message) => {
  expect(() => parseScenario(text, "a.json")).toThrow(message);
});

test("problems found after loading still have their line and column", async () => {
  const scenario = parseScenario('{ "teams": [{ "groups": [\n  { "count": 1,\n    "type": "x" }] }] }', "a.json");
  await expect(resolveScenario(scenario)).rejects.toThrow('a.json:3:5: teams[0].groups[0].type: unknown type "x"');
});

test("a file's faults of syntax, shape and meaning are listed together, in its order", async () => {
  const text = '{ "teams": [{ "flag": [-1, 0] }],\n"seed": 1, "seed": 2,\n"tickRate": 0 }';
  const error = await loadScenario(write("three.json", text)).catch((reason) => reason);
  expect(error.problems.map(({ place }) => place.split(":").at(-2))).toEqual(["1", "2", "3"]);
});

test("what can't be read is refused with the reason", async () => {
  await expect(loadScenario(join(folder, "none.json"))).rejects.toThrow("there is no such file");
  await expect(loadScenario(folder)).rejects.toThrow("it is a folder");
  await expect(loadScenario("clahs")).rejects.toThrow('did you mean "clash"?');
  await expect(loadScenario(write("wide.json", Buffer.from("\uFEFF{}", "utf16le")))).rejects.toThrow("not UTF-8");
});

test.each([
  ["tests/fixtures/format-1.snapshot", "this is a snapshot"],
  ["tests/fixtures/format-1.recording", "this is a recording"],
  ["docs/images/kite-report.png", "this is a map"],
  [write("alone.map", "type octile\n"), "this is a map"],
])("a file of another kind is named for what it is: %#", (file, message) =>
  expect(loadScenario(file)).rejects.toThrow(message),
);

test("a bad or misspelt required key is told once, and hides no other problem", async () => {
  const buildings = [
    { typ: "silo", at: [5, 5] },
    { type: "sillo", at: [15, 5] },
  ];
  const error = await resolveScenario({ teams: [{ buildings, groups: [{ count: 1, type: "x" }] }] }).catch((e) => e);
  expect(error.problems.map(({ path }) => path.slice(2).join("."))).toEqual([
    "buildings.0.typ",
    "buildings.1.type",
    "groups.0.type",
  ]);
});

test("each load of a built-in is a copy of its own", async () => {
  (await loadScenario("clash")).teams.pop();
  expect((await loadScenario("clash")).teams).toHaveLength(2);
});

test("the scenarios in the manual are valid", async () => {
  const manual = readFileSync(new URL("../../docs/scenarios.md", import.meta.url), "utf8");
  const examples = [...manual.matchAll(/```jsonc\r?\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(0);
  for (const [, text] of examples) expect((await resolveScenario(parseScenario(text))).groups).not.toHaveLength(0);
});
