import { mkdirSync } from "node:fs";
import { compilePolicy, createBattle, loadPolicy } from "enfilade";
import { expect, onTestFinished, test } from "vitest";
import { userFramesOf } from "../../src/input/user-stack.js";
import { brawl, workbench } from "../support/sweeps.js";

const { pathOf, read, write, rowsOf, enfilade } = workbench();
const piloted = brawl();
piloted.teams[0].groups[0].behavior = "policy";
write("piloted.json", piloted);

mkdirSync(pathOf("my army (1)/lib"), { recursive: true });
const army = (name, ...lines) => write(`my army (1)/${name}`, lines.join("\r\n"));
write("speeds.json", { cruise: 0.5 });
army("lib/index.ts", 'export * from "./aim";', "export const LAST: number = 4;");
army(
  "lib/aim.ts",
  'import speeds from "../../speeds.json" with { type: "json" };',
  'import { LAST } from "./index.js";',
  "export function throttleAt(tick: number): number {",
  '  if (tick > LAST) throw new RangeError("too late");',
  "  return speeds.cruise;",
  "}",
);
const main = army(
  "main.ts",
  'import type { Shape } from "./not-there.js";',
  'import { TankState } from "enfilade";',
  'import { throttleAt } from "./lib";',
  "export default {",
  "  params: { cruise: throttleAt(0), dead: TankState.dead },",
  "  decide({ tick, orders }) {",
  "    orders.throttle.fill(throttleAt(tick));",
  "  },",
  "};",
);

test("a policy imports local files, and a fault gives its place and stack among them", async () => {
  const red = await loadPolicy(pathOf(main));
  expect(red.params).toEqual({ cruise: 0.5, dead: expect.any(Number) });
  const battle = await createBattle(piloted, { policies: { red } });
  onTestFinished(() => battle.dispose());
  expect(() => battle.step(9)).toThrow(
    /too late, at .*\(1\).lib.aim\.ts:4 in throttleAt, called from .*main\.ts:7 in decide$/,
  );
});

test.each([
  ["\n\nnull.x;", "a.ts:3: Cannot read"],
  ['\nimport x from "./gone.js";\nx();', 'a.ts:2: can\'t import "./gone.js": found no gone.js or gone.ts'],
  ['import x from "lodash";\nx();', "a.ts:1: it can import only types"],
  ['import "./b.ts";\n//// file: b.ts\n\nlet = = 1;', "b.ts:2:"],
  ['import "./b.ts";\n//// file: b.ts\n\nthrow new Error("no");', "b.ts:2: no, at b.ts:2, called from a.ts:1"],
])("%j is refused with its line", async (source, message) => {
  await expect(compilePolicy(source, "a.ts")).rejects.toThrow(message);
});

test("Firefox's stacks are read too", () => {
  const stack = "aim@user:my%20aim.ts:3:9\n@user:a.ts:7:1\nrun@https://host/page.js:1:2";
  expect(userFramesOf(Object.assign(new Error(), { stack }))).toEqual([
    { within: "aim", file: "my aim.ts", line: 3 },
    { within: "", file: "a.ts", line: 7 },
  ]);
});

test("a sweep follows imports, and is refused once an imported file is edited", () => {
  const metrics = army(
    "metrics.js",
    'import { throttleAt } from "./lib";',
    "export default { t: (b) => throttleAt(b.tick) };",
  );
  const sweep = (ticks) =>
    enfilade(
      "sweep piloted.json --seeds 1 --jobs 1",
      ["--policy", `red=${main}`, "--metrics", metrics],
      `--ticks ${ticks} --out t${ticks}`,
    );
  expect(sweep(4).status).toBe(0);
  expect(rowsOf("t4/runs.csv")).toMatchObject([{ t: "0.5" }]);
  expect(sweep(5).stderr).toMatch(/metric "t" failed at tick 5: too late, at .*aim\.ts:4 .*metrics\.js:2/);
  write("speeds.json", read("speeds.json").replace("5", "6"));
  expect(sweep(4)).toMatchObject({ status: 2, stderr: expect.stringContaining("a different policy") });
});

test("run does not write over a file that its policy imports", () => {
  const { status, stderr } = enfilade("run piloted.json --force --csv speeds.json", ["--policy", `red=${main}`]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("already reads or writes it")]);
});
