import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { commandLine } from "../../src/cli/terminal.js";
import { cli, workbench } from "../support/sweeps.js";

const { folder, write, rowsOf } = workbench();

test.each([
  ["out/run-1.json", "out/run-1.json"],
  ["my runs\\run-1.json", '"my runs\\run-1.json"'],
  ["C:\\my runs\\", '"C:\\my runs\\\\"'],
  ['a"&calc', '"a""&calc"'],
  ["a%PATH%", '"a"^%"PATH"^%'],
  ["", '""'],
])("on Windows, %j is printed as %s", (word, printed) => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  expect(commandLine("view", word)).toBe(`enfilade view ${printed}`);
});

describe.skipIf(process.platform !== "linux")("with 16 GB of address space", () => {
  const limited = (...words) =>
    spawnSync("sh", ["-c", 'ulimit -v 16000000 && exec "$@"', "sh", process.execPath, ...words], {
      cwd: folder,
      encoding: "utf8",
    });

  test("a sweep runs 8 jobs", () => {
    write("thread.js", 'export default { id: () => process.getBuiltinModule("node:worker_threads").threadId };');
    const { status, stderr } = limited(cli, ..."sweep brawl.json --jobs 8 --metrics thread.js --out eight".split(" "));
    expect([status, stderr]).toEqual([0, ""]);
    expect(new Set(rowsOf("eight/runs.csv").map(({ id }) => id)).size).toBe(8);
  });

  test("a program that runs out of it is told the cause", () => {
    const program = `const { createBattle } = await import(${JSON.stringify(resolve("dist/index.js"))});
      const [scenario, battles] = [{ map: { size: [2100, 2100] }, teams: [{}] }, []];
      while (battles.length < 9) battles.push(await createBattle(scenario));`;
    expect(limited("--input-type=module", "-e", program).stderr).toMatch(/Out of memory: .*address space.*ulimit -v/);
  });

  test("a refusal keeps its status", () => {
    expect(limited(cli, "check", "nothing.json").status).toBe(2);
  });
});

describe.skipIf(process.platform === "win32")("a task of a Slurm array", () => {
  const task = (id, most, shards = "8") =>
    spawnSync("sh", [resolve("slurm/sweep.sbatch"), shards, "clash"], {
      env: { ...process.env, ENFILADE: "echo", SLURM_ARRAY_TASK_ID: id, SLURM_ARRAY_TASK_MAX: most },
      encoding: "utf8",
    });

  test.each([
    ["0", "7", "8/8"],
    ["7", "7", "7/8"],
    ["8", "8", "8/8"],
  ])("%s of up to %s does shard %s", (id, most, shard) => {
    expect(task(id, most).stdout).toContain(`--shard ${shard}`);
  });

  test.each([
    ["9", "9"],
    ["0", "8"],
  ])("%s of up to %s is refused", (id, most) => {
    expect(task(id, most)).toMatchObject({ status: 2, stderr: expect.stringContaining("--array=1-8 or --array=0-7") });
  });
});
