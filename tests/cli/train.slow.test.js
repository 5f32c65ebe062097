import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { readNetwork, writeNetwork } from "enfilade";
import { expect, onTestFinished, test } from "vitest";
import { versus } from "../support/battles.js";
import { project, runLine } from "../support/commands.js";
import { networkFor } from "../support/networks.js";

const army = (x, behavior) => [{ count: 3, area: [x, 10, 10, 20], behavior }];
const fightOf = (blue, rest) =>
  JSON.stringify(
    versus(army(5, "policy"), army(25, blue), { map: { size: [40, 40] }, tickRate: 10, end: { ticks: 60 }, ...rest }),
  );
const BRIEF = "--batch 300 --round-steps 600 --hidden 8 --score-episodes 4 --threads 1 --env battles=5";

function folderWithFights() {
  const made = project();
  made.write("fight.json", fightOf("advance"));
  made.write("mirror.json", fightOf("policy"));
  return { ...made, read: (name) => readFileSync(join(made.folder, name)) };
}

test("train writes a network, its curve and its score, and replaces nothing unasked", () => {
  const { folder, read } = folderWithFights();
  const line = `enfilade train fight.json --out a.safetensors --steps 1e3 ${BRIEF} --env control=driving --env observe.rays=3`;
  const { steps, score, files } = JSON.parse(runLine(folder, `${line} --json`).stdout);
  expect(steps).toBeGreaterThanOrEqual(1000);
  expect(score).toMatchObject({ episodes: 4, winRate: { low: expect.any(Number) } });
  expect(
    readdirSync(folder)
      .filter((name) => name.startsWith("a."))
      .sort(),
  ).toEqual(Object.values(files).sort());
  expect(readNetwork(read("a.safetensors"))).toMatchObject({ control: "driving", observe: { enemies: 4, rays: 3 } });
  expect(runLine(folder, line, [], 2).stderr).toContain("a.safetensors: can't write it: it already exists");
  expect(runLine(folder, `${line} --force --gamma 2`, [], 2).stderr).toContain("--gamma: expected at most 1");
  expect(runLine(folder, `${line} --force --batch 1`, [], 2).stderr).toMatch(/^--batch: expected at least 16/);
  expect(runLine(folder, `${line} --force --env evry=2`, [], 2).stderr).toMatch(/^--env: evry: unknown key/);
});

function start(folder, line) {
  const child = spawn(process.execPath, [resolve("dist/cli.js"), ...line.split(" ").slice(1)], { cwd: folder });
  onTestFinished(() => child.kill("SIGKILL"));
  const exit = once(child, "exit");
  const awaitFile = async (name) => {
    while (!existsSync(join(folder, name)) && child.exitCode === null) await setTimeout(5);
  };
  return { child, exit, awaitFile };
}

const stepsOf = (bytes) => JSON.parse(readNetwork(bytes).notes.training).steps;

test.skipIf(process.platform === "win32")(
  "a second training on one --out is refused, and none steps back",
  async () => {
    const { folder, read, write } = folderWithFights();
    const line = `enfilade train fight.json --out a.safetensors --steps 1e9 ${BRIEF}`;
    const first = start(folder, line);
    await first.awaitFile("a.safetensors");
    for (const more of ["", " --force --seed 2"])
      expect(runLine(folder, line + more, [], 2).stderr).toContain("another training is writing here");
    first.child.kill("SIGINT");
    await first.exit;

    // As if it had been stopped long after its checkpoint.
    const ahead = writeNetwork({ ...readNetwork(read("a.safetensors")), notes: { training: '{"steps":9e8}' } });
    write("a.safetensors", ahead);
    const before = read("a.checkpoint");
    const second = start(folder, `${line} --score-episodes 9`);
    while (read("a.checkpoint").equals(before) && second.child.exitCode === null) await setTimeout(5);
    second.child.kill("SIGINT");
    expect(await second.exit).toEqual([null, "SIGINT"]);
    expect(stepsOf(read("a.safetensors"))).toBe(9e8);

    runLine(folder, "enfilade train fight.json --out b.safetensors --from a.checkpoint --steps 1 --score-episodes 0");
    expect(readNetwork(read("b.safetensors")).layers.map(({ outputs }) => outputs)).toContain(8);
    expect(readdirSync(folder).filter((name) => name.endsWith(".lock"))).toEqual([]);
  },
);

test("a command that is refused or fails leaves nothing in the way of the mended one", () => {
  const { folder, write } = folderWithFights();
  const line = `enfilade train fight.json --out a.safetensors --steps 900 ${BRIEF} --rewards pay.js --timeout 1`;
  write("pay.js", "export default { reward({ tick }) { if (tick > 12) throw new Error('oops'); } }");
  expect(runLine(folder, line, [], 1).stderr).toMatch(/pay\.js failed at tick 1\d: oops/);
  write("pay.js", "export default { reward({ tick }) { while (tick > 0); } }");
  expect(runLine(folder, line, [], 1).stderr).toMatch(
    /module of rewards "pay.js" failed at tick \d: it gave no answer/,
  );
  write("wage.js", "export const wage = 3;");
  write(
    "pay.js",
    "import { wage } from './wage.js'; export default { reward({ rewards, tick, memory }) { rewards.fill(tick && !memory.paid ? (memory.paid = wage) : 0); } }",
  );
  const { score } = JSON.parse(
    runLine(folder, `${line} --against kite.ts,enfilade:army-v0 --mix tanks=4,8 --json`).stdout,
  );
  expect(score.opponents.map(({ opponent, meanReturn }) => [opponent, meanReturn.value])).toEqual([
    ["kite.ts", 3],
    ["enfilade:army-v0", 3],
  ]);
});

test.skipIf(process.platform === "win32").each([
  ["the built-in rules", "fight.json"],
  ["code", "mirror.json --policy blue=kite.ts"],
])("against %s, Ctrl-C leaves a network, and the same command carries on to the same file", async (_, source) => {
  const { folder, read } = folderWithFights();
  const lineFor = (name) => `enfilade train ${source} --out ${name}.safetensors --steps 12000 ${BRIEF}`;
  const { child, exit, awaitFile } = start(folder, lineFor("a"));
  await awaitFile("a.safetensors");
  child.kill("SIGINT");
  expect(await exit).toEqual([null, "SIGINT"]);
  expect(stepsOf(read("a.safetensors"))).toBeLessThan(12_000);
  expect(runLine(folder, `${lineFor("a")} --seed 2`, [], 2).stderr).toMatch(/a\.checkpoint: .* in: seed.*--force/);

  runLine(folder, lineFor("a"));
  runLine(folder, lineFor("b"));
  expect(read("a.safetensors").equals(read("b.safetensors"))).toBe(true);
  expect(read("a.curve.csv").equals(read("b.curve.csv"))).toBe(true);
  expect(existsSync(join(folder, "a.checkpoint"))).toBe(false);
});

test("run, sweep and tournament take a network as they take code, or from the scenario", () => {
  const { folder, write, read } = folderWithFights();
  write("n.safetensors", writeNetwork(networkFor({})));
  write("own.json", fightOf("advance", { networks: { red: { file: "n.safetensors" } } }));
  const given = runLine(folder, "enfilade run fight.json --policy red=n.safetensors --json");
  const { hash } = JSON.parse(given.stdout);
  expect(given.stderr).toBe("");
  runLine(folder, "enfilade sweep own.json --vary policies.red=n.safetensors,none --seeds 1 --out s");
  const rows = String(read("s/runs.csv")).trim().split("\n");
  expect(rows.map((row) => row.includes(hash))).toEqual([false, true, false]);
  const { ranking } = JSON.parse(
    runLine(folder, "enfilade tournament own.json n.safetensors hold enfilade:army-v0 --seeds 1 --out t --json").stdout,
  );
  expect(ranking).toHaveLength(3);

  write("cut.safetensors", read("n.safetensors").subarray(0, 500));
  expect(runLine(folder, "enfilade run fight.json --policy red=cut.safetensors", [], 2).stderr).toMatch(
    /^cut.safetensors: .*cut short/,
  );
});
