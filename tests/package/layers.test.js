import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";

/** Every import under a folder, as the parts of the two paths below that folder. */
function importsUnder(root) {
  const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".ts"));
  return files.flatMap((file) =>
    [...readFileSync(join(root, file), "utf8").matchAll(/(?:from|import) "(\.[^"]+)"/g)].map(([, path]) => ({
      from: file.split(sep),
      to: join(dirname(file), path).split(sep),
    })),
  );
}

const mayImport = {
  scenario: [],
  engine: ["scenario"],
  lab: ["scenario", "engine"],
  render: ["scenario", "engine"],
  browser: ["scenario", "engine", "lab", "render"],
  "index.ts": ["scenario", "engine", "lab"],
  cli: ["scenario", "engine", "lab", "index.js"],
  bridge: ["scenario", "engine", "lab", "render", "cli"],
  shell: ["scenario", "lab"],
  // The page is built on `enfilade/browser` alone.
  app: [],
};

test("the host's imports point one way", () => {
  const across = importsUnder("src").filter(({ from, to }) => to[0] !== from[0] && to[0] !== "..");
  expect(across.length).toBeGreaterThan(20);
  expect(across.filter(({ from, to }) => !mayImport[from[0]].includes(to[0]))).toEqual([]);
});

test("the kernel's systems do not import each other, and nothing below imports them", () => {
  const intoSystems = importsUnder("assembly").filter(({ to }) => to[0] === "systems");
  const isAllowed = ({ from, to }) =>
    ["step.ts", "setup"].includes(from[0]) || (from[0] === "systems" && from[1] === to[1]);
  expect(intoSystems.length).toBeGreaterThan(10);
  expect(intoSystems.filter((edge) => !isAllowed(edge))).toEqual([]);
});
