import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  linkFragment,
  loadTask,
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
  enter,
  FRESH,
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
  version: 0,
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

const menu = () => control("Scenario").evaluate((select) => select.selectedOptions[0].text);
const names = () => control("Network").locator("option").allTextContents();

describeInChromium("networks on the page", () => {
  useBrowser();

  test("are trained as by the library while one fights on screen, and are kept, saved and linked", async () => {
    const withThreeCores = () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 });
    await open(`${SMALL}&until=0`, { before: withThreeCores });
    const hash = await pausedAt(0);
    await tab("Train");
    await control("Steps").selectOption("100000");
    await control("Against").selectOption("hold");
    await page.getByRole("button", { name: "Train", exact: true }).dblclick();
    await statOf("tanks").toMatch(/^[1-8]$/);
    await expect.poll(menu, patiently).toBe("kite-v1, in training");
    await press("Restart");
    await expect
      .poll(() => page.locator("[data-stat=training]").innerText(), { timeout: 100_000 })
      .toMatch(/It wins \d+%.* against hold/);
    expect(await menu()).toBe("kite-v1, in training");
    await textOf("[data-stat=network]").toMatch(/Trained for 100,\d+ steps on kite-v1 against hold. It wins \d+%/);
    const saved = await downloaded(() => press("Save"));
    const environment = { opponent: "hold" };
    const { network } = await train("kite-v1", { steps: 100_000, threads: 1, scoreEpisodes: 0, environment });
    expect([saved.name, saved.buffer.equals(writeNetwork(network))]).toEqual(["kite-v1.safetensors", true]);
    await control("Task").selectOption("even-v1");
    await textOf("[data-stat=training]").toBe("");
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
    expect(await pausedAt(1)).toBe(
      await hashInNode({ ...(await loadTask("kite-v1", environment)).scenario, networks }, 1),
    );
  }, 240_000);

  test("can be trained on any army of the user's battle, remember it, and are trained further once fielded", async () => {
    const trainBriefly = async () => {
      await press("Train");
      await textOf("[data-stat=training]").toMatch(/steps, .* a second/);
    };
    const stop = async () => {
      await press("Stop");
      await textOf("[data-stat=training]").toContain("Stopped after");
    };
    const stepsShown = async () =>
      Number(/for ([\d,]+) steps/.exec(await page.locator("[data-stat=network]").innerText())[1].replaceAll(",", ""));
    await openPaused({ ...duel("wander"), end: { ticks: 300 } }, FRESH);
    await tab("Train");
    await control("Task").selectOption({ label: "your battle" });
    await control("Army").selectOption("blue");
    await trainBriefly();
    await stop();
    await enter("Network's name", "blues");
    await expect.poll(names, patiently).toEqual(["blues"]);
    const steps = await stepsShown();

    await page.reload();
    await tab("Train");
    await press("Open");
    await expect.poll(menu, patiently).toBe("blues");
    const opened = parseScenario(await savedText());
    expect([opened.map, Object.keys(opened.networks)]).toEqual([duel().map, ["blue"]]);

    await control("Task").selectOption({ label: "your battle" });
    expect([await control("Army").inputValue(), await control("Start from").inputValue()]).toEqual(["blue", "fielded"]);
    await trainBriefly();
    await expect.poll(stepsShown, patiently).toBeGreaterThan(steps);
    page.once("dialog", (dialog) => dialog.accept());
    await press("Delete");
    await stop();
    await expect.poll(names, patiently).toEqual(["blues"]);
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
    await textOf("[data-stat=tryout]").toMatch(/6 tanks, "chaser.*" wins 0 of \d+ battles for red against hold/);
    const [end, hash] = await pauseAfter(20);
    expect(hash).toBe(await hashWithChaser(end));
    expect(await hashInNode(parseScenario(await savedText()), end)).toBe(hash);

    await tab("Script");
    await press("Restart without it");
    await expect.poll(async () => parseScenario(await savedText()).networks, patiently).toBeUndefined();

    await openFiles(file("swarm.safetensors", readFileSync("networks/swarm-v0.safetensors")));
    await textOf("[data-stat=network]").toMatch(/Trained for [\d,]+ steps/);
    await press("Field it");
    await expect.poll(alertText, patiently).toContain("is a network for missiles, and cannot command the tanks of red");

    await open(EMPTY);
    const naming = { ...duel("policy"), networks: { red: { file: "nets/mine.safetensors" } } };
    await openFiles(file("naming.json", JSON.stringify(naming)), file("mine.safetensors", CHASER));
    await countOf("tick").toBeGreaterThan(20);
    const { scenario } = await link();
    expect(await hashInNode(scenario, 20)).toBe(await hashWithChaser(20));
  });

  test("the veteran takes over any army, and goes into a link by its name", async () => {
    await open(linkFragment(duel("wander"), 0));
    await pausedAt(0);
    await tab("Train");
    await control("Put it in charge of").selectOption("blue");
    await press("Field the veteran");
    await textOf("[data-stat=veteran]").toMatch(/"veteran" wins \d+ of \d+ battles for blue/);
    await expect.poll(async () => parseScenario(await savedText()).networks, patiently).toBeDefined();
    const [end, hash] = await pauseAfter(20);
    const { scenario } = await link();
    expect(scenario.networks).toEqual({ blue: { file: "enfilade:veteran" } });
    expect(await hashInNode(scenario, end)).toBe(hash);
  });
});
