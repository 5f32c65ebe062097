// The manual's examples, run as written in a folder that has the package installed.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { referencePages } from "../../scripts/reference.mjs";
import { project, runLine, runNode } from "../support/commands.js";

const pages = [
  "CHANGELOG.md",
  "README.md",
  ...readdirSync("docs", { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const blocksOf = (page, language) =>
  [...readFileSync(page, "utf8").matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(
    ([, code]) => code,
  );

/** A project with the page's own files: the blocks whose first line is a comment with a file's name. */
function projectFor(page) {
  const made = project();
  for (const code of blocksOf(page, "(?:ts|jsonc)")) {
    const [, name] = /^\/\/ (\w+\.\w+)\n/.exec(code) ?? [];
    if (name) made.write(name, code);
  }
  return made;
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

const programs = [
  "README.md",
  ...["library", "recording", "policies", "environment", "networks", "swarms", "training"].map(
    (name) => `docs/${name}.md`,
  ),
].flatMap((page) => blocksOf(page, "js").map((code, index) => [page, index + 1, code]));

test.each(programs)("%s: program %d runs", (page, _index, code) => {
  const { folder, write } = projectFor(page);
  write("given.mjs", page === "docs/recording.md" ? GIVEN : "");
  write("example.mjs", code);
  expect(runNode(folder, ["--import", "./given.mjs", "example.mjs"]).stderr).toBe("");
});

/** Fewer tanks and seeds, to be quick. So the figures that the pages show are not compared. */
function quicker(line) {
  if (/^enfilade train/.test(line)) return ["--steps", "1000", "--score-episodes", "0"];
  if (/^enfilade study/.test(line)) return ["--steps", "300", "--score-episodes", "0", "--seeds", "1"];
  if (/^enfilade (sweep|tournament)/.test(line)) return ["--seeds", "1", "--ticks", "600"];
  return /^enfilade run (siege|clash) /.test(line) ? ["--tanks", "300"] : [];
}

const isForSlurm = (block) => block.includes("sbatch");

test.each([
  "guide/battles",
  "guide/swarm-ai",
  "command-line",
  "policies",
  "experiments",
  "opponents",
  "studies",
  "swarms",
  "tournaments",
  "training",
])("the commands in docs/%s.md work, in turn", async (name) => {
  const page = `docs/${name}.md`;
  const blocks = blocksOf(page, "(?:sh|console)").filter((block) => !isForSlurm(block));
  const lines = blocks
    .join("")
    .replaceAll("\\\n", "")
    .match(/^(\$ )?(enfilade|cd) .*/gm);
  expect(lines.length).toBeGreaterThan(0);
  let { folder } = projectFor(page);
  for (const line of lines.map((text) => text.replace("$ ", ""))) {
    const [program, command] = line.split(" ");
    if (program === "cd") folder = join(folder, command);
    else await runLine(folder, line, quicker(line), { diff: 1, check: 2 }[command]);
  }
});

test("check prints what the manual shows", () => {
  const page = "docs/command-line.md";
  const [, line, shown] = /^\$ (enfilade check .*?)\n(.*?)```/ms.exec(readFileSync(page, "utf8"));
  expect(runLine(projectFor(page).folder, line, [], 2).stderr).toBe(shown);
});

test.skipIf(process.platform === "win32")("the commands for Slurm work, with a stand-in for sbatch", () => {
  const sbatch = `sbatch() {
    tasks=\${1#--array=}; shift 2
    for task in $(seq \${tasks%-*} \${tasks#*-}); do SLURM_ARRAY_TASK_ID=$task sh "$@" --seeds 1 --ticks 1; done
  }`;
  const script = `${sbatch}\nenfilade() { "$ENFILADE" "$@"; }\n${blocksOf("docs/experiments.md", "sh").find(isForSlurm)}`;
  const env = { ...process.env, ENFILADE: resolve("dist/cli.js") };
  const { status, stdout, stderr } = spawnSync("sh", ["-ec", script], { cwd: project().folder, env, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  expect(stdout).toContain("8 cells × 1 seed = 8 runs");
  expect(stdout).not.toContain("Missing");
  expect(stdout).toContain("none new");
});

test("the generated pages are current", () => {
  for (const [path, text] of Object.entries(referencePages())) {
    expect(readFileSync(path, "utf8").replaceAll("\r\n", "\n"), `${path} is out of date. Run: npm run docs`).toBe(text);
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
