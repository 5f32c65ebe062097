// What `npm start` does before it builds, in a clone whose npm only says that it was asked.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

function install({ node = process.versions.node, vite = "" }) {
  const cwd = mkdtempSync(join(tmpdir(), "enfilade-clone-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const files = {
    "package-lock.json": "",
    "node_modules/.package-lock.json": "",
    "node_modules/vite/index.js": vite,
    "scripts/as-node.mjs": `Object.defineProperty(process.versions, "node", { value: "${node}" });`,
    "bin/npm": "#!/bin/sh\necho installed",
    "bin/npm.cmd": "@echo installed",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text, { mode: 0o755 });
  }
  for (const name of ["package.json", "scripts/install.mjs", "scripts/node-version.mjs"])
    copyFileSync(name, join(cwd, name));
  const env = { ...process.env, PATH: join(cwd, "bin") + delimiter + process.env.PATH };
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", "./scripts/as-node.mjs", "scripts/install.mjs"],
    { cwd, env },
  );
  return `${status} ${stdout}${stderr}`.trim();
}

test("packages are installed again if the bundler does not load, and only then", () => {
  expect(install({ vite: 'throw new Error("Cannot find native binding.");' })).toBe("0 installed");
  expect(install({ node: "22.12.0" })).toBe("0");
});

test("a Node that the bundler does not run on is refused by name", () => {
  const enginesOf = (path) => JSON.parse(readFileSync(path, "utf8")).engines.node;
  expect(enginesOf("package.json")).toBe(enginesOf("node_modules/vite/package.json"));
  for (const node of ["21.7.0", "22.11.0"])
    expect(install({ node })).toMatch(/^1 Building Enfilade needs Node .*22\.12/);
});
