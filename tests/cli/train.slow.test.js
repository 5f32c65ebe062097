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
  expect(runLine(folder, `${line} --force --gamma 2`, [], 2).stderr).toContain("gamma: expected at most 1");
});

test.skipIf(process.platform === "win32").each([
  ["the built-in rules", "fight.json"],
  ["code", "mirror.json --policy blue=kite.ts"],
])("against %s, Ctrl-C leaves a network, and the same command carries on to the same file", async (_, source) => {
  const { folder, read } = folderWithFights();
  const lineFor = (name) => `enfilade train ${source} --out ${name}.safetensors --steps 12000 ${BRIEF}`;
  const child = spawn(process.execPath, [resolve("dist/cli.js"), ...lineFor("a").split(" ").slice(1)], { cwd: folder });
  onTestFinished(() => child.kill("SIGKILL"));
  const exit = once(child, "exit");
  while (!existsSync(join(folder, "a.safetensors")) && child.exitCode === null) await setTimeout(5);
  child.kill("SIGINT");
  expect(await exit).toEqual([null, "SIGINT"]);
  expect(JSON.parse(readNetwork(read("a.safetensors")).notes.training).steps).toBeLessThan(12_000);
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
    runLine(folder, "enfilade tournament own.json n.safetensors hold --seeds 1 --out t --json").stdout,
  );
  expect(ranking).toHaveLength(2);

  write("cut.safetensors", read("n.safetensors").subarray(0, 500));
  expect(runLine(folder, "enfilade run fight.json --policy red=cut.safetensors", [], 2).stderr).toMatch(
    /^cut.safetensors: .*cut short/,
  );
});
