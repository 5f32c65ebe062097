import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { builtInScenarios, createBattle, loadScenario, scaleScenario } from "../../dist/index.js";
import { resolveScenario } from "../../src/scenario/index.js";

const cli = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "enfilade-"));
afterAll(() => rmSync(folder, { recursive: true }));

const enfilade = (...args) => spawnSync(process.execPath, [cli, ...args], { cwd: folder, encoding: "utf8" });
const runJson = (...args) => JSON.parse(enfilade("run", ...args, "--json").stdout);

function write(name, content) {
  writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content, null, 1));
  return name;
}

describe("run", () => {
  const walkover = (name) => ({
    types: { prey: { health: 10, weapons: [] } },
    teams: [
      { name, groups: [{ at: [[5, 5]], heading: 0 }] },
      { name: "blue", groups: [{ type: "prey", at: [[20, 5]], behavior: "hold" }] },
    ],
  });

  test("--json prints one object, with the hash that the library gives", async () => {
    const battle = await createBattle({ ...scaleScenario(await loadScenario("clash"), 200), seed: 9 });
    onTestFinished(() => battle.dispose());
    battle.step(50);
    expect(runJson("clash", "--tanks", "200", "--seed", "9", "--ticks", "50", "--threads", "2")).toMatchObject({
      tick: 50,
      hash: battle.hash(),
      outcome: null,
      threads: 2,
      teams: battle.teams,
    });
  });

  test("takes a file before a built-in scenario of its name", () => {
    onTestFinished(() => rmSync(join(folder, "siege")));
    expect(runJson(write("siege", walkover("mine")), "--ticks", "1").teams[0].name).toBe("mine");
  });

  test("stops at the outcome when that comes before --ticks", () => {
    const { tick, outcome } = runJson(write("walkover.json", walkover("red")), "--ticks", "5000");
    expect(outcome).toEqual({ winner: "red", reason: "elimination", tick });
    expect(tick).toBeLessThan(100);
  });

  test("a name lines up in the table however its accents are encoded", () => {
    const { stdout } = enfilade("run", write("accents.json", walkover("armées".normalize("NFD"))));
    const [heads, row] = stdout.split("\n\n")[1].split("\n");
    expect([row.slice(0, 8), row.length]).toEqual(["  armées", heads.length]);
  });

  test("names can't drive the terminal", () => {
    const name = "\x1b[2J\x9bred";
    const file = write("escape.json", walkover(name));
    expect(enfilade("run", file).stdout).toContain("Victory for \\u001b[2J\\u009bred by elimination");
    expect(runJson(file).outcome.winner).toBe(name);
    const outputs = [enfilade("run", file).stdout, enfilade("check", write("key.json", { [name]: 1 })).stderr];
    for (const output of outputs) expect(output.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  });

  test.each(Object.keys(builtInScenarios))("%s is fought to a finish", (name) => {
    const { outcome } = runJson(name, ...(name === "skirmish" ? [] : ["--tanks", "300"]));
    expect(["elimination", "capture"]).toContain(outcome.reason);
  });
});

describe("bad input", () => {
  test.each([
    [["run", "clahs"], 'did you mean "clash"?'],
    [["run", "none.json"], "there is no such file"],
    [["run", "clash", "--ticks", "ten"], "Expected a whole number"],
    [["run", "clash", "--tanks", "4000001"], "from 1 to 4000000"],
    [["run", "clash", "--tick", "1"], "--ticks"],
    [["run", "skirmish", "--tanks", "9"], "can't scale"],
    [["run"], "missing required argument"],
    [["view", "none.json"], "there is no such file"],
    [["veiw"], "view"],
  ])("%j exits with 2", (args, message) => {
    const { status, stdout, stderr } = enfilade(...args);
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toContain(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test("tanks that don't fit are traced to their line", () => {
    const file = write("full.json", '{ "map": { "size": [4, 4] }, "teams": [{ "groups": [\n  { "count": 1000 }] }] }');
    for (const command of ["run", "check"]) {
      const { status, stderr } = enfilade(command, file, "--seed", "2");
      expect(status).toBe(2);
      expect(stderr).toMatch(/^full\.json:2:\d+: teams\[0\]\.groups\[0\]/);
    }
  });
});

test("check passes a good scenario, and lists all the problems of a bad one", () => {
  expect(enfilade("check", "skirmish")).toMatchObject({ status: 0, stdout: expect.stringContaining("3 tanks") });
  const bad = write("bad.json", { sead: 1, map: { file: "none.map" }, teams: [{ groups: [{ count: 1, type: "x" }] }] });
  const { status, stderr } = enfilade("check", bad);
  expect(status).toBe(2);
  expect(stderr.match(/^bad\.json:\d+:\d+: /gm)).toHaveLength(3);
});

describe("view", () => {
  async function view(...args) {
    const server = spawn(process.execPath, [cli, "view", ...args], { cwd: folder });
    onTestFinished(() => server.kill());
    const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    return new URL(String(line).trim());
  }

  async function statusOf({ hostname, port }, path, headers) {
    const [response] = await once(get({ hostname, port, path, headers }), "response");
    return response.resume().statusCode;
  }

  test("serves the page, isolated, on loopback, and nothing else", async () => {
    const address = await view("siege", "--port", "0", "--tanks", "500");
    expect([address.hostname, address.search]).toEqual(["127.0.0.1", "?scenario=siege&tanks=500"]);
    const page = await fetch(address);
    expect(await page.text()).toMatch(/<html/i);
    expect(page.headers.get("cross-origin-opener-policy")).toBe("same-origin");
    expect(page.headers.get("cross-origin-embedder-policy")).toBe("require-corp");
    for (const path of ["/../cli.js", "/%2e%2e/cli.js", "/scenario.json"]) {
      expect(await statusOf(address, path)).toBe(404);
    }
    expect(await statusOf(address, "/", { host: "elsewhere.invalid" })).toBe(403);
  });

  test("serves a scenario file with its map", async () => {
    const file = write("ma carte.map", "type octile\nheight 1\nwidth 3\nmap\n.@W\n");
    const address = await view(write("mine.json", { map: { file }, teams: [{}] }), "--port", "0");
    const scenario = await loadScenario(new URL(address.searchParams.get("scenario"), address));
    expect(scenario.map.file).toContain(address.origin);
    expect([...(await resolveScenario(scenario)).ground.cells]).toEqual([0, 2, 1]);
  });

  test("moves off a busy default port, but not off one that was asked for", async () => {
    const first = await view();
    expect((await view()).port).not.toBe(first.port);
    expect(enfilade("view", "--port", first.port)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("in use"),
    });
  });
});
