import { expect, test } from "vitest";
import {
  linkFragment,
  loadScenario,
  networkSource,
  parseScenario,
  readNetwork,
  train,
  writeNetwork,
} from "../../dist/index.js";
import { describeInChromium } from "../support/chromium.js";
import {
  alertCount,
  alertText,
  control,
  countOf,
  downloaded,
  EMPTY,
  file,
  hashInNode,
  link,
  linkAddress,
  open,
  openFiles,
  openPaused,
  page,
  patiently,
  pauseAfter,
  pausedAt,
  press,
  replayed,
  SMALL,
  savedText,
  statOf,
  tab,
  textOf,
  useBrowser,
} from "../support/page.js";

/** It drives on, and turns to the nearest enemy. */
const CHASER = writeNetwork({
  observe: { enemies: 1 },
  every: 6,
  control: "driving",
  layers: [
    {
      inputs: 17,
      outputs: 2,
      weights: Float32Array.from({ length: 34 }, (_, index) => (index === 28 ? 10 : 0)),
      biases: [1, 0],
    },
  ],
});
const duel = (behavior) => ({
  map: { size: [100, 60] },
  types: { default: { weapons: [] } },
  teams: [
    { name: "red", groups: [{ count: 3, area: [0, 0, 30, 60], behavior }] },
    { name: "blue", groups: [{ count: 3, area: [70, 0, 30, 60], behavior: "hold" }] },
  ],
});

const hashWithChaser = (ticks) => hashInNode(duel("policy"), ticks, { red: readNetwork(CHASER) });

describeInChromium("networks on the page", () => {
  useBrowser();

  test("are trained as by the library while one fights on screen, and are kept, saved and linked", async () => {
    const withThreeCores = () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 });
    await open(`${SMALL}&until=0`, { before: withThreeCores });
    const hash = await pausedAt(0);
    await tab("Train");
    await control("Steps").selectOption("100000");
    await press("Train");
    await statOf("tanks").toMatch(/^[1-8]$/);
    await expect
      .poll(() => page.locator("[data-stat=training]").innerText(), { timeout: 100_000 })
      .toMatch(/It wins \d+%/);
    const saved = await downloaded(() => press("Save"));
    const { network } = await train("kite-v0", { steps: 100_000, threads: 1, scoreEpisodes: 0 });
    expect([saved.name, saved.buffer.equals(writeNetwork(network))]).toEqual(["kite-v0.safetensors", true]);
    await tab("Watch");
    expect(await pausedAt(0)).toBe(hash);

    await page.reload();
    await pausedAt(0);
    await tab("Train");
    await press("Share");
    await control("Link to this battle").waitFor();
    await page.goto(await control("Link to this battle").inputValue());
    await statOf("tanks").toBe("8");
    await press("Step");
    const networks = { red: { file: networkSource(saved.buffer) } };
    expect(await pausedAt(1)).toBe(await hashInNode({ ...(await loadScenario("kite-v0")), networks }, 1));
  }, 240_000);

  test("can be trained on the user's own battle, and stopped", async () => {
    await openPaused(duel("policy"));
    await tab("Train");
    await control("Task").selectOption({ label: "your battle" });
    await press("Train");
    await textOf("[data-stat=training]").toMatch(/steps, .* a second/);
    await press("Stop");
    await textOf("[data-stat=training]").toContain("Stopped after");
    expect(await control("Network").innerText()).toContain("linked battle");
  });

  test("take over a missing policy when dropped, and go into the timeline and its link", async () => {
    await openPaused(duel("policy"));
    await openFiles(file("broken.safetensors", CHASER.subarray(0, 60)));
    await expect.poll(alertText, patiently).toContain("broken.safetensors");
    await openFiles(file("chaser.safetensors", CHASER));
    await expect.poll(alertCount, patiently).toBe(0);
    await page.goto(await linkAddress());
    await expect.poll(() => page.locator(".loading").isHidden(), patiently).toBe(true);
    await pausedAt(0);
    await press("Play");
    const [end, hash] = await pauseAfter(20);
    expect([hash, await alertCount()]).toEqual([await hashWithChaser(end), 0]);
    expect(await replayed(2, end)).toBe(hash);
  });

  test("are fielded in any battle, as part of its text, and open with a scenario that names them", async () => {
    await open(linkFragment(duel("wander"), 0));
    await pausedAt(0);
    await openFiles(file("chaser.safetensors", CHASER));
    await press("Field it");
    const [end, hash] = await pauseAfter(20);
    expect(hash).toBe(await hashWithChaser(end));
    expect(await hashInNode(parseScenario(await savedText()), end)).toBe(hash);

    await open(EMPTY);
    const naming = { ...duel("policy"), networks: { red: { file: "nets/mine.safetensors" } } };
    await openFiles(file("naming.json", JSON.stringify(naming)), file("mine.safetensors", CHASER));
    await countOf("tick").toBeGreaterThan(20);
    const { scenario } = await link();
    expect(await hashInNode(scenario, 20)).toBe(await hashWithChaser(20));
  });
});
