// Commands files, sweep folders and modules, as editors and spreadsheets save them. Scenarios and maps have their own.
import { cpSync } from "node:fs";
import { compilePolicy, createBattle } from "enfilade";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { brawl, byRun, workbench } from "../support/sweeps.js";

const { pathOf, read, write, writeBytes, rowsOf, enfilade } = workbench();
const TEAM = "équipe rouge";
write("été 1.json", brawl(TEAM, "=blue"));

/** With a byte-order mark, a comment, CRLF, a trailing comma, blank lines, and accents apart from their letters. */
const untidy = (json) =>
  `\uFEFF// mine\n${json.trim().replace(/\s*(.)$/, ",\n$1")}\n\n`.replaceAll("\n", "\r\n").normalize("NFD");

describe("a commands file", () => {
  const run = (text) => enfilade("run", ["été 1.json"], "--ticks 30 --json --commands", write("commands.json", text));
  const hashOf = (text) => JSON.parse(run(text).stdout).hash;

  test("that is untidy gives the same hash", () => {
    const clean = JSON.stringify([{ tick: 9, type: "spawn", team: TEAM, group: { count: 2 } }], null, 2);
    expect(hashOf(untidy(clean))).toBe(hashOf(clean));
    expect(hashOf(clean)).not.toBe(hashOf("[]"));
  });

  test("has all its faults of shape told at once, each with its place", () => {
    const { status, stderr } = run(`[
{ "tik": 1, "type": "fire", "tank": 0, "weapon": "shell" },
{ "tick": 2, "type": "drvie" },
{ "tick": 3, "type": "drive", "tank": 0, "throttle": 2, "turn": 0 }]`);
    expect(status).toBe(2);
    expect(stderr).toContain('commands.json:2:3: [0].tik: unknown key "tik"; did you mean "tick"?');
    expect(stderr).toContain('commands.json:3:14: [1].type: unknown name "drvie"; did you mean "drive"?');
    expect(stderr).toContain("commands.json:4:42: [2].throttle: expected at most 1, found 2");
  });
});

test("a name matches however its accents are encoded", async () => {
  const apart = (name) => name.normalize("NFD");
  const battle = await createBattle({
    weapons: { flèche: { base: "shell" } },
    types: { éclaireur: { weapons: [apart("flèche")] } },
    teams: [{ groups: [{ type: apart("éclaireur"), at: [[5, 5]] }] }],
  });
  onTestFinished(() => battle.dispose());
  battle.command({ type: "fire", tank: 0, weapon: apart("flèche") });
  battle.step();
  expect(battle.teams[0].shots).toBe(1);
});

test("a benchmark's report has its faults placed, and a number in quotes is not taken for a name", () => {
  write("old.json", untidy('{\n"format": "enfilade-bench",\n"version": "1"\n}'));
  const { status, stderr } = enfilade("bench --compare old.json");
  expect([status, stderr]).toEqual([2, expect.stringContaining('old.json:4:1: version: expected one of 1, found "1"')]);
});

test.each([
  ["\uFEFFexport default {\r\n  every: ,\r\n};", /^mine\.ts:2:10: Unexpected token$/],
  ["export default { decide: 1 };", /^mine\.ts: decide: expected a function, found 1$/],
  ["export default { decide() {}, evrey: 2 };", /^mine\.ts: evrey: unknown key "evrey"; did you mean "every"/],
])("the policy %j is refused", (source, message) => expect(compilePolicy(source, "mine.ts")).rejects.toThrow(message));

describe("a sweep's folder", () => {
  const sweep = (out, seeds) =>
    enfilade("sweep", ["été 1.json", "--out", out], `--vary teams.0.groups.0.count=1,8 --jobs 1 --seeds ${seeds}`);
  function copyWith(file, edit) {
    cpSync(pathOf("two seeds"), pathOf("copy"), { recursive: true });
    writeBytes(`copy/${file}`, edit(read(`copy/${file}`)));
  }
  const eachLine = (edit) => (text) => text.replace(/.+/g, edit);
  const eachCell = (edit) => eachLine((line) => line.split(",").map(edit).join(","));

  beforeAll(() => {
    expect(sweep("two seeds", 2).stdout).toContain("enfilade report 'two seeds'");
    sweep("three", 3);
    for (const folder of ["two seeds", "three"]) enfilade("report", [folder]);
  });

  test.each([
    ["a byte-order mark and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["bare returns", (text) => text.replaceAll("\n", "\r")],
    ["blank rows", (text) => `${text.replace("\n", "\n \n,,,\n")}\n\n`],
    ["no end to its last line", (text) => text.trimEnd()],
    ["every cell in quotes", eachCell((cell) => `"${cell}"`)],
    ["spaces after commas, and commas after rows", eachLine((line) => `${line.replaceAll(",", ", ")},`)],
    ["other accents, and no apostrophes", (text) => text.normalize("NFD").replaceAll("'", "")],
  ])("whose table has %s is reported alike, and carries on", (_, edit) => {
    copyWith("runs.csv", edit);
    expect(enfilade("report copy").stdout).not.toContain("Missing");
    expect(read("copy/summary.csv")).toBe(read("two seeds/summary.csv"));
    expect(read("copy/merged.csv")).not.toMatch(/, *=/);
    expect(sweep("copy", 3).stdout).toMatch(/\([23] new/);
    enfilade("report copy");
    expect(read("copy/summary.csv")).toBe(read("three/summary.csv"));
  });

  test("whose sweep.json is untidy is reported alike", () => {
    copyWith("sweep.json", untidy);
    expect(enfilade("report copy").status).toBe(0);
    expect(byRun(rowsOf("copy/merged.csv")).map(({ hash }) => hash)).toEqual(
      byRun(rowsOf("two seeds/runs.csv")).map(({ hash }) => hash),
    );
  });

  test.each([
    ["runs.csv", /runs\.csv:1: .*separated by ";"; save it with commas/, (text) => text.replaceAll(",", ";")],
    [
      "runs.csv",
      /runs\.csv:1: .*expected "seed" in column 2, found "graine"/,
      (text) => text.replace("seed", "graine"),
    ],
    ["runs.csv", /runs\.csv:2: .*\(tick\), found "1,234"/, (text) => text.replace(/(?<=elimination,)\d+/, '"1,234"')],
    ["runs.csv", /runs\.csv:2: .*did you mean "'=blue"/, (text) => text.replace("'=blue,elim", "'=bleu,elim")],
    ["runs.csv", /runs\.csv: this is not UTF-8 text/, (text) => Buffer.from(text, "latin1")],
    ["sweep.json", /sweep\.json:\d+:3: seeds: .*found "2"/, (text) => text.replace('"seeds": 2', '"seeds": "2"')],
  ])("with a bad %s is refused and left as it is: %s", (file, message, edit) => {
    copyWith(file, edit);
    const before = read(`copy/${file}`);
    for (const result of [enfilade("report copy"), sweep("copy", 2)]) {
      expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    }
    expect(read(`copy/${file}`)).toBe(before);
  });
});
