// Small files that would unpack, nest or fail without end. Each is refused by a process with a small heap.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { crc32, deflateRawSync } from "node:zlib";
import { loadScenario, readLinkFragment, restoreBattle } from "enfilade";
import { expect, onTestFinished, test } from "vitest";
import { runNode } from "../support/commands.js";
import { editRecording, editSnapshot, joinFile, readJson, splitFile, word } from "../support/file-format.js";
import { cli, workbench } from "../support/sweeps.js";

const { folder, pathOf, write, writeBytes } = workbench();
const snapshot = readFileSync("tests/fixtures/format-1.snapshot");
const recording = readFileSync("tests/fixtures/format-1.recording");

const DEEP = "[".repeat(100_000) + "]".repeat(100_000);
const TOO_DEEP = "nested deeper than the limit of 32 levels";
const many = (count, item) => `[${`${item},`.repeat(count - 1)}${item}]`;
const packed = (text) => Buffer.concat([word(text.length), deflateRawSync(text)]);
const refusal = (...words) => runNode(folder, ["--max-old-space-size=256", cli, ...words], 2).stderr;

function withHeader(key, text) {
  const { preamble, parts } = splitFile(snapshot);
  const header = JSON.stringify({ ...readJson(parts[0].body), [key]: "HERE" }).replace('"HERE"', text);
  return joinFile({ preamble, parts: parts.with(0, { ...parts[0], body: packed(header) }) });
}

test.each([
  ["queue", TOO_DEEP, () => DEEP],
  ["queue", "over the limit of 5,000,000 lists and objects", () => many(6e6, "{}")],
  ["queue", "over the limit of 20,000,000 values", () => many(21e6, "0")],
  ["groups", "and more problems", () => many(2e6, "1")],
])("a snapshot's %s: %s", (key, message, text) => {
  expect(refusal("run", writeBytes("header.snapshot", withHeader(key, text())))).toContain(message);
});

test.each([
  ["missiles", 25e6],
  ["stops", 2e8],
  ["routes.beacons", 3e8],
])("a small snapshot cannot claim a gigabyte of %s", (table, rows) => {
  const claiming = editSnapshot(snapshot, ({ listing }) => Object.assign(listing(table), { rows, columns: [] }));
  expect(refusal("run", writeBytes("rows.snapshot", claiming))).toMatch(/over the limit of \d+ for a file of its size/);
});

test("a small snapshot's false tanks are refused before their policies' memories are unpacked", async () => {
  const claiming = editSnapshot(snapshot, ({ header, listing }) => {
    header.groups = [{ team: 0, type: 0, count: 400_000 }];
    for (const table of ["tanks", "roster"]) Object.assign(listing(table), { rows: 400_000, columns: [] });
    header.tables = header.tables.filter(({ name }) => name !== "policies.memories");
    header.tables.push({ name: "policies.memories", rows: 1e8, columns: [] });
  });
  const before = process.memoryUsage().arrayBuffers;
  await expect(restoreBattle(claiming)).rejects.toThrow("in the order of their ids");
  // The memories would be 400 MB.
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(200e6);
});

test("a small snapshot that claims the most tanks and cells is refused in little memory", () => {
  const claiming = editSnapshot(snapshot, ({ header, listing }) => {
    header.groups = [{ team: 0, type: 0, count: 4e6 }];
    Object.assign(header.scenario.map, { columns: 4096, rows: 4096 });
    for (const table of ["tanks", "roster"]) Object.assign(listing(table), { rows: 4e6, columns: [] });
    for (const table of ["cells", "heights", "layers"]) {
      Object.assign(listing(`ground.${table}`), { rows: 4096 ** 2, columns: [] });
    }
  });
  const peak = "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";
  const { stdout, stderr } = runNode(folder, ["--import", peak, cli, "run", writeBytes("most.snapshot", claiming)], 2);
  expect(stderr).toContain("in the order of their ids");
  expect(+stdout).toBeLessThan(150_000);
});

test.each([
  [TOO_DEEP, () => DEEP],
  ["over the limit of 5,000,000 lists and objects", () => many(6e6, "{}")],
])("a recording's commands: %s", (message, text) => {
  const body = packed(text());
  const edited = editRecording(recording, (part) => (part.tag === "CMDS" ? { ...part, body } : part));
  expect(refusal("replay", writeBytes("commands.recording", edited))).toContain(message);
});

test.each([
  [TOO_DEEP, () => DEEP],
  ["and more problems", () => `[{"groups":${many(2e6, "1")}}]`],
  ["over the limit of 500,000 lists and objects", () => `[{"groups":${many(2e6, "{}")}}]`],
  ["more than the limit of 8 MB", () => many(5e6, "1")],
])("a link: %s", (message, teams) => {
  const bytes = packed(`{"scenario":{"teams":${teams()}},"tick":0,"commands":[]}`);
  const fragment = `#battle=${Buffer.concat([word(crc32(bytes)), bytes]).toString("base64url")}`;
  expect(() => readLinkFragment(fragment)).toThrow(message);
});

test("deep nesting is refused by every command that reads JSON", () => {
  write("deep.json", DEEP);
  write("sweep.json", `{ "scenario": { "teams": ${DEEP} } }`);
  const value = DEEP.slice(50_000, -50_000);
  for (const words of [
    ["check", "deep.json"],
    ["run", "brawl.json", "--commands", "deep.json"],
    ["bench", "--compare", "deep.json"],
    ["report", pathOf(".")],
    ["sweep", "brawl.json", "--out", "deep", "--vary", `description=${value}`],
  ]) {
    expect(refusal(...words), words[0]).toContain(TOO_DEEP);
  }
});

const numbered = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, key) => [`k${key}`, value]));

test.each([
  ["unknown keys", () => ({ teams: [{}], ...numbered(50_000, 1) })],
  ["bad types", () => ({ teams: [{}], types: numbered(50_000, 1) })],
  ["bad groups", () => ({ teams: [{ groups: Array(500_000).fill(1) }] })],
  ["groups without tanks", () => ({ teams: [{ groups: Array(50_000).fill({}) }] })],
])("of a flood of %s, the first hundred are told", (_, scenario) => {
  const lines = refusal("check", write("flood.json", scenario())).trim().split("\n");
  expect([lines.length, lines.at(-1)]).toEqual([101, "and more problems"]);
});

test("a long list keeps all its items, and a fault at its end is found", () => {
  const groups = Array(300).fill({ count: 1 });
  expect(runNode(folder, [cli, "check", write("long.json", { teams: [{ groups }] })]).stdout).toContain("300 tanks");
  expect(refusal("check", write("long.json", { teams: [{ groups: [...groups, 1] }] }))).toContain("groups[300]");
});

test("every group that does not fit is told", () => {
  const groups = [100, 1, 200].map((count) => ({ count }));
  const told = refusal("check", write("full.json", { map: { size: [8, 8] }, teams: [{ groups }] }));
  expect(told.match(/\d+ tanks do not fit/g)).toEqual(["100 tanks do not fit", "200 tanks do not fit"]);
});

test("a download without end is dropped at the limit", async () => {
  const spaces = Buffer.alloc(1 << 20, " ");
  const server = createServer((_, response) => response.on("drain", () => response.write(spaces)).write(spaces));
  onTestFinished(() => server.close().closeAllConnections());
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const address = `http://127.0.0.1:${server.address().port}/endless.json`;
  await expect(loadScenario(address)).rejects.toThrow("over the limit of 268,435,456 bytes");
});
