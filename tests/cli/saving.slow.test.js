import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { start } from "../support/battles.js";
import { eventful, playScript, script } from "../support/eventful.js";
import { editRecording, writeJson } from "../support/file-format.js";

const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "enfilade-"));
afterAll(() => rmSync(folder, { recursive: true }));

const inFolder = { cwd: folder, encoding: "utf8" };
const enfilade = (line) => spawnSync(process.execPath, [cli, ...line.split(" ")], inFolder);
const read = (name, encoding = "utf8") => readFileSync(join(folder, name), encoding);
const write = (name, data) => writeFileSync(join(folder, name), data);

function json(line, status = 0) {
  const result = enfilade(`${line} --json`);
  expect(result.status, result.stderr).toBe(status);
  return { ...JSON.parse(result.stdout), stderr: result.stderr };
}

function expectRefusal(line, message) {
  expect(enfilade(line)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
}

/** No file may grow past that many blocks, which is how a full disk looks to a writer. */
const onSmallDisk = (blocks, line) =>
  spawnSync("sh", ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, cli, ...line.split(" ")], inFolder);

function writeCommands(name, from) {
  const timed = [...script].flatMap(([tick, commands]) => commands.map((command) => ({ tick, ...command })));
  const asList = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);
  write(
    name,
    JSON.stringify(
      timed.filter(({ tick }) => tick >= from),
      asList,
    ),
  );
}

let first;

beforeAll(() => {
  write("battle.json", JSON.stringify(eventful));
  writeCommands("commands.json", 0);
  const outputs = "--record a.rec --keyframe-every 100 --csv a.csv --trace a.trace --every 100 --save a.snap";
  first = json(`run battle.json --commands commands.json --ticks 337 ${outputs}`);
});

test("run writes all its files, with the last tick, and has the hash that the library gives", async () => {
  const battle = await start(eventful);
  playScript(battle, 337);
  expect(first.hash).toBe(battle.hash());
  expect(read("a.snap", null).equals(battle.snapshot())).toBe(true);
  const ticksIn = (name) => [...new Set(read(name).match(/^\d+/gm))];
  for (const name of ["a.csv", "a.trace"]) expect(ticksIn(name)).toEqual(["0", "100", "200", "300", "337"]);
  expect(read("a.csv").split("\n").at(-2)).toMatch(`337,blue,${battle.teams[1].alive},`);
});

describe("replay", () => {
  test("checks the hashes, and writes the tables that the run did", () => {
    const { tick, hash, outcome, teams } = first;
    const replayed = json("replay a.rec --csv b.csv --trace b.trace --every 100 --threads 2");
    expect(replayed).toMatchObject({ tick, hash, outcome, teams, mismatch: null, isCutShort: false, stderr: "" });
    expect([read("b.csv"), read("b.trace")]).toEqual([read("a.csv"), read("a.trace")]);
  });

  test("forks, and diff names where the fork parts", () => {
    expect(json("replay a.rec --from 150 --ticks 150 --save fork.snap").tick).toBe(150);
    writeCommands("later.json", 150);
    expect(json("run fork.snap --commands later.json --ticks 337 --save same.snap").hash).toBe(first.hash);
    expect(json("diff a.snap same.snap").difference).toBeNull();
    json("run fork.snap --ticks 337 --record fork.rec");
    expect(enfilade("diff a.rec fork.rec")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^They part at tick 201, in tanks\[\d+\]: \w+\n {2}a\.rec: /),
    });
  });

  test("fails on a hash that differs, unless the rules do", () => {
    const strayed = editRecording(read("a.rec", null), ({ tag, tick }) =>
      tag === "CMDS" && tick === 30 ? [] : undefined,
    );
    write("strayed.rec", strayed);
    const failed = json("replay strayed.rec", 1);
    expect(failed.stderr).toContain(`the first hash that differs is at tick ${failed.mismatch.tick}:`);
    write(
      "old.rec",
      editRecording(strayed, (part) => (part.tag === "HEAD" ? { ...part, body: writeJson({ rules: 0 }) } : part)),
    );
    const stderr = expect.stringContaining("the ticks between are approximate");
    expect(json("replay old.rec")).toMatchObject({ hasOtherRules: true, hash: first.hash, stderr });
  });

  test("plays what Ctrl-C left, and says so", async () => {
    const line = "run flocks --tanks 4000 --threads 1 --record stopped.rec --keyframe-every 5";
    const child = spawn(process.execPath, [cli, ...line.split(" ")], { cwd: folder, stdio: "ignore" });
    onTestFinished(() => child.kill());
    const isLong = () => statSync(join(folder, "stopped.rec")).size > 600_000;
    await vi.waitFor(() => expect(isLong()).toBe(true), { timeout: 60_000 });
    child.kill("SIGINT");
    await once(child, "exit");
    const replayed = json("replay stopped.rec");
    expect(replayed).toMatchObject({ isCutShort: true, mismatch: null, stderr: expect.stringContaining("cut short") });
    expect(replayed.tick).toBeGreaterThan(0);
  });
});

describe.skipIf(process.platform === "win32")("Ctrl-C leaves only whole samples", () => {
  const TANKS = 30_000;
  const idlers = { count: TANKS / 2, behavior: "policy", policy: "idle" };
  const armies = (group) => ({
    types: { default: { weapons: [] } },
    teams: [{ groups: [group] }, { groups: [group] }],
  });

  beforeAll(() => {
    write("crowd.json", JSON.stringify(armies({ count: TANKS / 2, behavior: "hold" })));
    write("piloted.json", JSON.stringify(armies(idlers)));
    write("idle.js", "export default { decide() {} };");
    json("run crowd.json --ticks 100 --record crowd.rec");
  });

  // A sample of so many tanks takes several writes.
  test.each(["run crowd.json", "run piloted.json --policy idle=idle.js", "replay crowd.rec"])("in %s", async (line) => {
    write("cut.trace", "");
    const words = `${line} --threads 1 --trace cut.trace --every 1 --save cut.snap --force`.split(" ");
    const child = spawn(process.execPath, [cli, ...words], { cwd: folder, stdio: "ignore" });
    onTestFinished(() => child.kill("SIGKILL"));
    const ended = once(child, "exit");
    const size = () => statSync(join(folder, "cut.trace")).size;
    await expect.poll(size, { timeout: 60_000, interval: 5 }).toBeGreaterThan(1000);
    child.kill("SIGINT");
    expect(await ended).toEqual([null, "SIGINT"]);
    const lines = read("cut.trace").split("\n").slice(1);
    expect([lines.pop(), lines.length % TANKS]).toEqual(["", 0]);
    expect(readdirSync(folder).filter((name) => /cut\.snap|partial/.test(name))).toEqual([]);
  });
});

describe.skipIf(process.platform === "win32")("on a full disk", () => {
  test("a run fails, and its recording plays as far as it got", () => {
    const failed = onSmallDisk(40, "run battle.json --record full.rec --keyframe-every 20");
    expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining("can't write full.rec") });
    expect(json("replay full.rec")).toMatchObject({ isCutShort: true, mismatch: null });
  });

  test("no part of a snapshot is left, and the one that it was to replace is untouched", () => {
    write("kept.snap", "precious");
    const before = readdirSync(folder);
    expect(onSmallDisk(2, "run battle.json --ticks 9 --save kept.snap --force").status).toBe(1);
    expect([read("kept.snap"), readdirSync(folder)]).toEqual(["precious", before]);
  });
});

test("no file is replaced unasked, and no input even when asked", () => {
  write("mine", "precious");
  for (const option of ["--record", "--trace", "--save"]) {
    expectRefusal(`run battle.json --csv fresh.csv ${option} mine`, /^mine: .*already exists; add --force/);
  }
  symlinkSync("a.rec", join(folder, "alias"));
  expectRefusal("replay a.rec --csv alias --force", /already reads or writes it/);
  expectRefusal("run battle.json --csv twice --trace ./twice", /already reads or writes it/);
  expectRefusal("run battle.json --save nowhere/b.snap", /no such file or folder/);
  expect([read("mine"), readdirSync(folder).includes("fresh.csv")]).toEqual(["precious", false]);
  json("run battle.json --ticks 1 --csv mine --force");
  expect(read("mine")).toMatch(/^tick,team,/);
});

test("bad input is refused with the file's name and the reason", () => {
  write("damaged.rec", read("a.rec", null).fill(7, 500, 510));
  write("wrong.json", '[{ "tick": 3, "type": "fire", "tank": 99, "weapon": "shell" }]');
  expectRefusal("replay damaged.rec", /^damaged\.rec: the recording is damaged/);
  expectRefusal("replay battle.json", /^battle\.json: this is not an Enfilade recording/);
  expectRefusal("replay a.rec --from 400", /holds ticks 0 to 337, and not 400/);
  expectRefusal("diff a.snap a.rec", /^a\.rec: this is a recording, not a snapshot/);
  expectRefusal("run a.rec", /enfilade replay/);
  expectRefusal("run a.snap --seed 4", /cannot change a snapshot/);
  expectRefusal("run battle.json --commands wrong.json", /^wrong\.json:1:31: \[0\]\.tank: there is no tank 99/);
});
