// Runs the commands that the manual and --help show, in a folder that has the package installed.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";

const cli = resolve("dist/cli.js");

/** A new folder, which also holds the examples and a `my.json`. */
export function project() {
  const folder = mkdtempSync(join(tmpdir(), "enfilade-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules/enfilade"), "junction");
  cpSync("examples/policies", join(folder, "examples/policies"), { recursive: true });
  cpSync("examples/policies", folder, { recursive: true });
  cpSync("examples/policies/kite.json", join(folder, "my.json"));
  return { folder, write: (name, text) => writeFileSync(join(folder, name), text) };
}

export function runNode(cwd, args, status = 0) {
  const result = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  expect(result.status, `${args.join(" ")}\n${result.stderr}`).toBe(status);
  return result;
}

async function serveOnce(cwd, words) {
  const server = spawn(process.execPath, [cli, ...words, "--port", "0"], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => server.kill());
  const [address] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  expect(String(address)).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await fetch(String(address))).status).toBe(200);
}

/** `line` starts with "enfilade". Of an option that `more` repeats, the last value counts. */
export function runLine(cwd, line, more = [], status = 0) {
  const [, ...words] = line.trim().split(/\s+/);
  if (words[0] === "view" && !words.includes("--help")) return serveOnce(cwd, words);
  return runNode(cwd, [cli, ...words, ...more], status);
}
