import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { csvParse } from "d3-dsv";
import { afterAll, onTestFinished } from "vitest";

export const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Three against three, over in a few hundred ticks. */
export const brawl = (red = "red", blue = "blue") => ({
  map: { size: [48, 24] },
  types: { default: { health: 30 }, scout: { speed: 8 } },
  teams: [
    { name: red, groups: [{ type: "scout", count: 3, area: [2, 2, 12, 20], heading: 0 }] },
    { name: blue, groups: [{ count: 3, area: [34, 2, 12, 20], heading: 180 }] },
  ],
  end: { ticks: 1200 },
});

export const byRun = (rows) => rows.toSorted((a, b) => a.run - b.run);

/** A folder that lasts for one test file, holding `brawl.json`, and the means to work in it. */
export function workbench() {
  const folder = mkdtempSync(join(tmpdir(), "enfilade-"));
  afterAll(() => rmSync(folder, { recursive: true, maxRetries: 3 }));
  const pathOf = (name) => join(folder, name);
  const read = (name) => readFileSync(pathOf(name), "utf8");
  const write = (name, content) => {
    writeFileSync(pathOf(name), typeof content === "string" ? content : JSON.stringify(content));
    return name;
  };
  /** The words of a command line; a list among them is taken as it is. */
  const wordsOf = (parts) => parts.flatMap((part) => (Array.isArray(part) ? part : part.split(" ")));
  write("brawl.json", brawl());
  return {
    folder,
    pathOf,
    read,
    write,
    writeBytes(name, bytes) {
      writeFileSync(pathOf(name), bytes);
      return name;
    },
    rowsOf: (name) => (existsSync(pathOf(name)) ? [...csvParse(read(name))] : []),
    enfilade: (...parts) => spawnSync(process.execPath, [cli, ...wordsOf(parts)], { cwd: folder, encoding: "utf8" }),
    launch(...parts) {
      const child = spawn(process.execPath, [cli, ...wordsOf(parts)], { cwd: folder, stdio: "ignore" });
      onTestFinished(() => child.kill("SIGKILL"));
      return { child, ended: once(child, "exit") };
    },
  };
}
