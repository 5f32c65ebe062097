import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import {
  createBattle,
  linkFragment,
  loadScenario,
  parseBenchReport,
  playRecording,
  restoreBattle,
  scaleScenario,
} from "../../dist/index.js";
import { describeInChromium } from "../support/chromium.js";
import {
  alertText,
  countOf,
  file,
  hashInNode,
  open,
  openFiles,
  origins,
  page,
  patiently,
  pausedAt,
  press,
  range,
  SMALL,
  seek,
  stat,
  statOf,
  useBrowser,
  withoutWebGl,
} from "../support/page.js";

const disposed = (battle) => {
  onTestFinished(() => battle.dispose());
  return battle;
};

async function save(label) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByLabel("Save").selectOption({ label }),
  ]);
  return file(download.suggestedFilename(), readFileSync(await download.path()));
}

describeInChromium("the page's tools", () => {
  useBrowser();

  test("scrubs back through a played battle, links to it, saves it, opens it again and forks it", async () => {
    await open(linkFragment(range, 0));
    await pausedAt(0);
    await press("Restart");
    await page.getByRole("button", { name: "Let go" }).waitFor();
    await page.keyboard.down("w");
    await page.keyboard.down("Space");
    await countOf("missiles").toBeGreaterThan(1);
    await page.keyboard.up("Space");
    await page.keyboard.up("w");
    await press("Pause");
    await statOf("hash").not.toBe("");
    const [end, played] = [Number(await stat("tick")), await stat("hash")];
    expect(played).not.toBe(await hashInNode(range, end));

    await seek(0);
    expect(await pausedAt(0)).toBe(await hashInNode(range, 0));
    await seek(end);
    expect(await pausedAt(end)).toBe(played);

    const [recording, snapshot, metrics] = [
      await save("Recording"),
      await save("Snapshot"),
      await save("Metrics as CSV"),
    ];
    const playback = disposed(await playRecording(recording.buffer));
    await playback.play();
    expect([playback.battle.hash(), playback.mismatch]).toEqual([played, null]);
    expect(disposed(await restoreBattle(snapshot.buffer)).hash()).toBe(played);
    const lines = String(metrics.buffer).trim().split("\n");
    expect([lines[1], lines[3], lines.at(-1)].map((line) => line.split(",", 3).join())).toEqual([
      "0,red,1",
      "10,red,1",
      `${end},blue,1`,
    ]);

    await press("Link");
    const link = page.getByLabel("Link to this battle");
    await link.waitFor();
    const address = await link.inputValue();
    await seek(1);
    await pausedAt(1);
    await page.goto(address);
    expect(await pausedAt(end)).toBe(played);

    await openFiles(recording);
    await expect.poll(() => page.getByRole("button", { name: "Edit" }).isDisabled(), patiently).toBe(true);
    expect(await pausedAt(end)).toBe(played);
    await seek(0);
    await pausedAt(0);
    await press("Fork");
    await countOf("tick").toBeGreaterThan(end);
    await seek(end);
    expect(await pausedAt(end)).toBe(await hashInNode(range, end));

    await openFiles(snapshot);
    await expect.poll(() => page.getByLabel("Timeline").getAttribute("min"), patiently).toBe(String(end));
    await seek(end);
    expect(await pausedAt(end)).toBe(played);

    await openFiles(file("broken.snapshot", snapshot.buffer.subarray(0, 200)));
    expect(await alertText()).toContain("cut short");
    await page.goto(address.slice(0, -9));
    await expect.poll(alertText, patiently).toContain("link is damaged");
  });

  test("saves a scenario, a map and a heightmap that read back as they were", async () => {
    await open("scenario=island-war&tanks=100&until=0");
    const hash = await pausedAt(0);
    expect(await hashInNode(JSON.parse((await save("Scenario")).buffer), 0)).toBe(hash);
    const groundOf = async (scenario) => disposed(await createBattle(scenario)).scene().ground;
    const read = ({ buffer }) => groundOf({ map: { file: `data:;base64,${buffer.toString("base64")}` }, teams: [{}] });
    const original = await groundOf(scaleScenario(await loadScenario("island-war"), 100));
    const [map, heightmap] = [await read(await save("Map")), await read(await save("Heightmap"))];
    const where = ({ cells }, kind) => cells.map((cell) => Number(cell === kind)).join("");
    for (const kind of [1, 2]) expect(where(map, kind)).toBe(where(original, kind));
    expect(where(heightmap, 1)).toBe(where(original, 1));
    const peakOf = ({ heights }) => heights.reduce((peak, height) => Math.max(peak, height));
    const squeeze = peakOf(heightmap) / peakOf(original);
    expect(heightmap.heights.every((height, cell) => Math.abs(height - squeeze * original.heights[cell]) < 0.01)).toBe(
      true,
    );
  });

  test("explains a tank and a missile, and shows what a tick costs", async () => {
    const rows = Array.from({ length: 20 }, (_, row) => `${".".repeat(24)}${row < 12 ? "#" : "."}${".".repeat(15)}`);
    const tanks = (behavior, ...at) => [{ at, heading: 0, behavior }];
    const teams = [
      { name: "red", groups: tanks("hold", [40, 20]) },
      { name: "blue", groups: tanks("hold", [64, 20], [54, 36]) },
    ];
    const scenario = {
      map: { rows },
      teams,
      types: { default: { weapons: ["seeker"] } },
      weapons: { seeker: { reload: 9 } },
    };
    const battle = disposed(await createBattle(scenario));
    battle.step(35);
    await open(linkFragment(scenario, 35));
    const hash = await pausedAt(35);
    const { width, height } = await page.locator("#field").boundingBox();
    const zoom = 0.97 * Math.min(width / 80, height / 40);
    const click = (x, y) =>
      page.click("#field", { position: { x: width / 2 + (x - 40) * zoom, y: height / 2 + (y - 20) * zoom } });
    const facts = () => expect.poll(() => page.locator(".facts").innerText(), patiently);

    await click(40, 20);
    await facts().toMatch(/holding, attacking\s+Sees\s+tank 2\s+Target\s+tank 2/);
    await press("Can it see…");
    await click(64, 20);
    await facts().toContain("Hidden by the cell in column 24");
    expect(await page.locator(".marks :is(.cone, .target, .blocker)").count()).toBe(3);
    await click(battle.missiles.x[0], battle.missiles.y[0]);
    await facts().toMatch(new RegExp(`seeker\\s+Target\\s+tank 2\\s+Fuel\\s+${battle.missiles.fuel[0].toFixed(2)} s`));

    await press("Costs");
    expect(await page.locator(".costs").innerText()).toMatch(/sense\s+[\d.]+ ms[\s\S]*Memory: [\d.]+ MB/);
    expect(hash).toBe(battle.hash());
    await press("Step");
    expect(await pausedAt(36)).toBe(await hashInNode(scenario, 36));
  });

  test("ramps up until it is stopped, goes back to the battle, and starts the benchmark", async () => {
    await open(`${SMALL}&until=0`);
    await pausedAt(0);
    await press("Ramp up");
    const card = () => expect.poll(() => page.getByLabel("Ramp").innerText(), patiently);
    await card().toMatch(/Simulation: .* [\d,]+ tanks[\s\S]*Drawing: .* [\d,]+ tanks/);
    expect(await page.getByLabel("Ramp").locator("canvas").count()).toBe(1);
    await press("Stop");
    await statOf("tanks").toBe("200");

    await press("Benchmark");
    await expect.poll(() => page.locator("[data-stat=bench]").innerText(), patiently).toContain("Timing melee");
    await press("Stop");
    await expect.poll(() => page.workers().length, patiently).toBe(1);
  });

  test("runs the benchmark from the address, with no click and no WebGL", async () => {
    await open("bench=nothing", { before: withoutWebGl });
    await page.waitForSelector("[data-stat=bench][data-state=failed]");
    expect(await stat("bench")).toContain("melee");

    const saved = page.waitForEvent("download");
    await page.goto(`${origins.isolated}/page/?bench=clash&tanks=200&threads=1,2&rounds=1&limit=0`);
    const json = readFileSync(await (await saved).path(), "utf8");
    expect(await stat("bench")).toBe(json);
    expect(parseBenchReport(JSON.parse(json)).results).toMatchObject(
      [1, 2].map((threads) => ({ workload: "clash", tanks: 200, threads, check: "unpinned" })),
    );
  });
});
