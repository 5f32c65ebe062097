import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "enfilade-policy-"));
afterAll(() => rmSync(folder, { recursive: true }));

const enfilade = (...words) => spawnSync(process.execPath, ["dist/cli.js", ...words], { encoding: "utf8" });
const kite = (...words) => enfilade("run", "examples/policies/kite.json", ...words);

function written(source) {
  const file = join(folder, "policy.ts");
  writeFileSync(file, source);
  return `red=${file}`;
}

test("a run with a policy is recorded, and replays without it", () => {
  const file = join(folder, "kite.recording");
  const run = kite("--policy", "red=examples/policies/kite.ts", "--record", file, "--threads", "2", "--json");
  const { hash, outcome } = JSON.parse(run.stdout);
  expect([run.status, outcome.winner]).toEqual([0, "red"]);
  const replay = enfilade("replay", file, "--json");
  expect([replay.status, JSON.parse(replay.stdout).hash]).toEqual([0, hash]);
});

test("what a policy logs stays out of the JSON", () => {
  const run = kite(
    "--policy",
    written('export default { decide: () => console.log("hello") }'),
    "--ticks",
    "1",
    "--json",
  );
  expect([JSON.parse(run.stdout).tick, run.stderr]).toEqual([1, "hello\n"]);
});

test.each([
  [
    "export default { decide({ tick }) { while (tick === 3); } }",
    1,
    '"red" failed at tick 3: it gave no answer in 1 s',
  ],
  ["for (;;);", 1, '"red" failed while loading: it gave no answer'],
  ['export default { decide() { throw new Error("oops"); } }', 1, '"red" failed at tick 0: it threw Error: oops'],
  ["export default {", 2, "policy.ts:1:17: "],
])("%s ends the command with status %i", (source, status, message) => {
  const run = kite("--policy", written(source), "--timeout", "1");
  expect(run.stderr).toContain(message);
  expect([run.status, run.stdout]).toEqual([status, ""]);
});

test("a policy that is missing, or that nobody obeys, is pointed out", () => {
  expect(kite()).toMatchObject({ status: 2, stderr: expect.stringContaining("--policy red=FILE") });
  const idle = enfilade("run", "clash", "--tanks", "10", "--ticks", "9", "--policy", "red=examples/policies/kite.ts");
  expect(idle.stderr).toContain('no unit obeyed the policy "red"');
});

test("replay says which commands were given, and counts no decision", () => {
  const [script, file] = ["commands.json", "rigged.recording"].map((name) => join(folder, name));
  const order = (tick, tanks) => ({ tick, type: "order", tanks, behavior: "manual" });
  writeFileSync(script, JSON.stringify([order(3, [20, 21]), order(40, [22])]));
  kite("--policy", "red=examples/policies/kite.ts", "--commands", script, "--ticks", "60", "--record", file);
  expect(enfilade("replay", file).stdout).toMatch(/follows 2 commands.*\n.*\n +order: manual +blue +2 +3 +40\n/);
  expect(JSON.parse(enfilade("replay", file, "--from", "10", "--ticks", "40", "--json").stdout).commands).toBe(1);
});
