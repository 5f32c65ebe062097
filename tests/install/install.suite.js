// The package as a stranger gets it. This needs the npm registry, so it is not part of `npm test`: npm run test:install
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { createBattle } from "enfilade";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../support/chromium.js";

const root = mkdtempSync(join(tmpdir(), "enfilade-"));
afterAll(() => rmSync(root, { recursive: true }));

const scenario = { teams: ["red", "blue"].map((name) => ({ name, groups: [{ count: 300 }] })) };
const TICKS = 50;
const isolated = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8" });

const files = {
  "package.json": JSON.stringify({ private: true, type: "module" }),
  "battle.json": JSON.stringify(scenario),
  "program.ts": `import { type Battle, createBattle, loadScenario } from "enfilade";
    const battle: Battle = await createBattle(await loadScenario("battle.json"), { threads: 2 });
    battle.step(${TICKS});
    // @ts-expect-error The types are real ones.
    const wrong: string = battle.tanks.x;
    console.log(battle.threads, battle.hash());`,
  "index.html": `<canvas width="200" height="200"></canvas><script type="module" src="./page.ts"></script>`,
  "page.ts": `import { createRenderer, startBattle } from "enfilade/browser";
    const battle = await startBattle(${JSON.stringify(scenario)}, { threads: 2, until: ${TICKS} });
    const renderer = createRenderer(document.querySelector("canvas") as HTMLCanvasElement);
    setInterval(() => {
      renderer.draw(battle.read());
      document.title = [battle.threads, battle.status.hash].join(" ");
    }, 50);`,
  "vite.config.js": `export default { server: { host: "127.0.0.1", headers: ${JSON.stringify(isolated)} } };`,
};

/** Starts a server from the project's own packages, and gives the address that it prints. */
async function serve(cwd, script, ...args) {
  const server = spawn(process.execPath, [join("node_modules", script), ...args], {
    cwd,
    env: { ...process.env, NO_COLOR: "1" },
  });
  onTestFinished(() => server.kill());
  for (let said = ""; ; ) {
    said += await once(server.stdout, "data");
    const address = said.match(/http:\/\/\S+(?=\s)/);
    if (address) return address[0];
  }
}

let hash;
let browser;
beforeAll(async () => {
  const battle = await createBattle(scenario);
  battle.step(TICKS);
  hash = battle.hash();
  battle.dispose();
  browser = await launchChromium();
  return () => browser.close();
});

const pack = () => JSON.parse(run(".", "npm", "pack", "--json", "--ignore-scripts", "--pack-destination", root))[0];
const sources = {
  "npm pack": () => join(root, pack().filename),
  // What is committed, built by npm through the `prepare` script.
  "a git URL": () => `git+${pathToFileURL(resolve("."))}`,
};

test("the package ships its page and manual, and no sources, tests or tools", () => {
  const paths = pack().files.map((file) => file.path);
  expect(paths).toEqual(
    expect.arrayContaining(["dist/page/index.html", "docs/page.md", "CHANGELOG.md", "scenarios/clash.json"]),
  );
  expect(paths.filter((path) => /^(src|assembly|tests|bench|scripts|build)\/|types\/(app|cli)\//.test(path))).toEqual(
    [],
  );
});

describe.each(Object.keys(sources))("installed from %s", (source) => {
  const project = join(root, source.replaceAll(" ", "-"));
  beforeAll(() => {
    mkdirSync(project);
    for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
    const tools = ["vite", "typescript"].map((name) => `${name}@${devDependencies[name]}`);
    run(project, "npm", "install", "--no-audit", "--no-fund", sources[source](), ...tools);
  }, 600_000);

  test("the command runs, and serves the page", async () => {
    const output = run(project, "npx", "--no", "enfilade", "run", "battle.json", "--ticks", `${TICKS}`, "--json");
    expect(JSON.parse(output).hash).toBe(hash);
    const page = await fetch(await serve(project, "enfilade/dist/cli.js", "view", "--port", "0"));
    expect(await page.text()).toContain("<title>Enfilade");
  });

  test("the library works in Node, with types and threads", () => {
    const flags = "--strict --module nodenext --target es2023 --outDir out".split(" ");
    run(project, "npx", "--no", "--", "tsc", ...flags, "program.ts", "page.ts");
    expect(run(project, process.execPath, "out/program.js")).toBe(`2 ${hash}\n`);
  });

  test.each(["dev", "preview"])("a Vite app runs it on two threads: %s", async (mode) => {
    if (mode === "preview") run(project, "npx", "--no", "vite", "build");
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    await page.goto(await serve(project, "vite/bin/vite.js", mode, "--host", "127.0.0.1"));
    await expect.poll(() => page.title(), { timeout: 60_000 }).toBe(`2 ${hash}`);
  });
});
