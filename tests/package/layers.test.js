import { existsSync, readdirSync, readFileSync } from "node:fs";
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

/** Each may import those before it. */
const hostOrder = [
  "input",
  "scenario",
  "engine",
  "user-code",
  "recording",
  "experiments",
  "bench",
  "learning",
  "studies",
  "index",
  "render",
  "browser",
  "shell",
  "cli",
  "bridge",
];
const rankIn = (order, [name]) => order.indexOf(name.replace(/\.[jt]s$/, ""));

test("the host's imports point one way", () => {
  const across = importsUnder("src").filter(({ from, to }) => to[0] !== from[0] && to[0] !== "..");
  expect(across.length).toBeGreaterThan(20);
  // The page is in no place of the order: it is built on `enfilade/browser` alone.
  const isAllowed = ({ from, to }) => rankIn(hostOrder, to) >= 0 && rankIn(hostOrder, to) < rankIn(hostOrder, from);
  expect(across.filter((edge) => !isAllowed(edge))).toEqual([]);
});

const kernelOrder = [
  "math",
  "core",
  "rules",
  "spatial",
  "routes",
  "systems",
  "setup",
  "io",
  "swarms",
  "policies",
  "agents",
  "networks",
  "decisions",
  "step",
  "environment",
  "training",
  "index",
];

test("the kernel's imports point one way", () => {
  // The generated layout is built on the tables of `core/`, and is there for all.
  const across = importsUnder("assembly").filter(
    ({ from, to }) => to[0] !== from[0] && to[0] !== "generated" && from[0] !== "generated",
  );
  expect(across.length).toBeGreaterThan(20);
  expect(
    across.filter(
      ({ from, to }) => !(rankIn(kernelOrder, to) >= 0 && rankIn(kernelOrder, to) < rankIn(kernelOrder, from)),
    ),
  ).toEqual([]);
});

test("the kernel's systems do not import each other, and nothing below imports them", () => {
  const intoSystems = importsUnder("assembly").filter(({ to }) => to[0] === "systems");
  const isAllowed = ({ from, to }) =>
    ["step.ts", "setup"].includes(from[0]) || (from[0] === "systems" && from[1] === to[1]);
  expect(intoSystems.length).toBeGreaterThan(10);
  expect(intoSystems.filter((edge) => !isAllowed(edge))).toEqual([]);
});

/** The entries of one folder that import each other in a circle, each circle as a list. A folder counts as one entry. */
function circlesUnder(root) {
  const uses = new Map();
  for (const { from, to } of importsUnder(root)) {
    if (from.includes("generated") || to.includes("generated")) continue;
    // The kernel names a folder for its index.
    const [own, other] = [from, to].map((path) => path.map((name) => name.replace(/\.[jt]s$/, "")));
    if (existsSync(join(root, ...to, "index.ts"))) other.push("index");
    const depth = own.findIndex((name, index) => name !== other[index]) + 1;
    const [user, used] = [own, other].map((path) => path.slice(0, depth).join("/"));
    uses.set(user, new Set(uses.get(user)).add(used));
  }
  const [circles, done] = [[], new Set()];
  const visit = (entry, path) => {
    if (path.includes(entry)) circles.push(path.slice(path.indexOf(entry)));
    else if (!done.has(entry)) {
      for (const next of uses.get(entry) ?? []) visit(next, [...path, entry]);
      done.add(entry);
    }
  };
  for (const entry of uses.keys()) visit(entry, []);
  return circles;
}

test.each(["assembly", "src"])("no files or folders of %s import each other in a circle, even for a type", (root) => {
  expect(circlesUnder(root)).toEqual([]);
});
