import { execFile } from "node:child_process";
import { copyFileSync } from "node:fs";
import { promisify } from "node:util";
import { parseBenchReport } from "enfilade";
import { expect } from "vitest";
import { javaScriptCore, testOn } from "../support/engines.js";
import { workbench } from "../support/sweeps.js";

const { folder, pathOf } = workbench();

testOn(javaScriptCore, "the one file gives a score in JavaScriptCore's shell, with nothing beside it", async () => {
  copyFileSync("dist/score.js", pathOf("score.js"));
  const words = ["score.js", "--", "--json", "--rounds", "2"];
  const { stdout } = await promisify(execFile)(javaScriptCore.path, words, { cwd: folder });
  const { score, results } = parseBenchReport(JSON.parse(stdout));
  expect(new Set(results.map(({ check }) => check))).toEqual(new Set(["pinned"]));
  expect(score.oneThread.low).toBeLessThan(score.oneThread.high);
});
