// The manual's examples, run as written in a folder that has the package installed.
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const pages = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const blocksOf = (page, language) =>
  [...readFileSync(page, "utf8").matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(
    ([, code]) => code,
  );

function project() {
  const folder = mkdtempSync(join(tmpdir(), "enfilade-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(resolve("."), join(folder, "node_modules/enfilade"), "junction");
  return folder;
}

function runIn(cwd, ...args) {
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  expect(status, `${args.join(" ")}\n${stderr}`).toBe(0);
}

/** What the examples about recordings take as given. A block's own names hide these. */
const GIVEN = `import * as enfilade from "enfilade";
  const small = enfilade.scaleScenario(await enfilade.loadScenario("clash"), 100);
  const recorded = await enfilade.createBattle(small);
  const pieces = [];
  const recorder = enfilade.recordBattle(recorded, (piece) => pieces.push(piece));
  recorded.step(1000);
  recorder.finish();
  Object.assign(globalThis, { battle: await enfilade.createBattle(small), bytes: Buffer.concat(pieces), recording: Buffer.concat(pieces), snapshot: recorded.snapshot() });`;

const programs = ["README.md", "docs/library.md", "docs/recording.md"].flatMap((page) =>
  blocksOf(page, "js").map((code, index) => [page, index + 1, code]),
);

test.each(programs)("%s: program %d runs", (_page, _index, code) => {
  const folder = project();
  writeFileSync(join(folder, "given.mjs"), GIVEN);
  writeFileSync(join(folder, "example.mjs"), code);
  runIn(folder, "--import", "./given.mjs", "example.mjs");
});

test("the examples of `run` and `replay` work, one after another", () => {
  const folder = project();
  writeFileSync(
    join(folder, "retreat.json"),
    JSON.stringify([{ tick: 950, type: "order", tanks: [7], behavior: "hold" }]),
  );
  const lines = blocksOf("docs/command-line.md", "sh")
    .join("")
    .match(/^enfilade (run|replay) [^#\n]*/gm);
  expect(lines.length).toBeGreaterThan(5);
  for (const line of lines) {
    // Smaller, to be quick; the last value given wins.
    const smaller = /^enfilade run (siege|clash) /.test(line) ? ["--tanks", "300"] : [];
    if (!line.includes("--policy"))
      runIn(folder, resolve("dist/cli.js"), ...line.trim().split(" ").slice(1), ...smaller);
  }
});

test.each(pages)("the links in %s lead somewhere", (page) => {
  const anchorsOf = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, path, anchor]) => {
      const file = path ? join(dirname(page), path) : page;
      return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});
