import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { loadScenario } from "../../dist/index.js";
import { describeInChromium } from "../support/chromium.js";
import {
  alertText,
  control,
  countOf,
  EMPTY,
  field,
  file,
  hashInNode,
  mapOf,
  open,
  openFiles,
  openScenario,
  origins,
  page,
  patiently,
  pausedAt,
  press,
  range,
  SMALL,
  savedText,
  stat,
  statOf,
  tab,
  useBrowser,
  withoutWebGl,
} from "../support/page.js";

describeInChromium("the page", () => {
  useBrowser();

  test("opens on war, running", async () => {
    await open("");
    await countOf("tick").toBeGreaterThan(5);
    expect(await stat("hash")).toBe("");
    expect(await control("Tanks").inputValue()).toBe("20000");
    await page.keyboard.press("Space");
    await statOf("hash").not.toBe("");
    expect(await stat("hash")).toBe(await hashInNode(await loadScenario("war"), Number(await stat("tick"))));
    const { red, blue } = await field();
    expect(Math.min(red, blue)).toBeGreaterThan(500);
  });

  test.each([
    { until: 0, threads: 1 },
    { until: 240, threads: 2 },
  ])(
    "pauses at the tick in the address, on $threads threads, with the hash of a headless run",
    async ({ until, threads }) => {
      await open(`scenario=clash&tanks=600&seed=7&until=${until}&threads=${threads}`);
      const flags = ["run", "clash", "--tanks", "600", "--seed", "7", "--ticks", String(until), "--json"];
      const { stdout } = await promisify(execFile)(process.execPath, ["dist/cli.js", ...flags]);
      await statOf("hash").toBe(JSON.parse(stdout).hash);
      expect([await stat("tick"), await stat("threads")]).toEqual([String(until), String(threads)]);
      await press("Step");
      await statOf("tick").toBe(String(until + 1));
    },
  );

  test("pans, zooms and selects, and shows the same picture after a lost context", async () => {
    await open(`${SMALL}&until=0`);
    await statOf("tick").toBe("0");
    const whole = await field();
    await page.mouse.move(300, 280);
    await page.mouse.down();
    await page.mouse.move(360, 280);
    await page.mouse.up();
    expect((await field()).redX - whole.redX).toBeCloseTo(60, -1);
    await page.mouse.wheel(0, 300);
    await expect.poll(async () => (await field()).red, patiently).toBeLessThan(0.7 * whole.red);

    const before = await field();
    await page.evaluate(async () => {
      const canvas = document.querySelector("#field");
      const extension = canvas.getContext("webgl").getExtension("WEBGL_lose_context");
      const next = (type) => new Promise((resolve) => canvas.addEventListener(type, () => setTimeout(resolve)));
      await Promise.all([next("webglcontextlost"), extension.loseContext()]);
      await Promise.all([next("webglcontextrestored"), extension.restoreContext()]);
    });
    await expect.poll(async () => (await field()).png.equals(before.png), patiently).toBe(true);

    await page.click("#field", { position: before.aRed });
    await expect.poll(() => page.textContent(".selection strong"), patiently).toMatch(/^red tank \d+$/);
  });

  test("runs on one thread where the service worker is refused, on a phone's screen, and says how to get more", async () => {
    await open(`${SMALL}&until=30`, {
      origin: origins.plain,
      serviceWorkers: "block",
      viewport: { width: 375, height: 667 },
    });
    await statOf("tick").toBe("30");
    expect(await stat("threads")).toBe("1");
    expect(await page.textContent("#sidebar")).toContain("Cross-Origin-Embedder-Policy");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    expect((await field()).blue).toBeGreaterThan(500);
  });

  test.each([
    ["Firefox/153.0", "1"],
    ["Chrome/156.0", String(Math.min(availableParallelism(), 2))],
  ])("under WebDriver as %s, chooses %s threads for 4,000 tanks", async (userAgent, threads) => {
    await open("scenario=clash&tanks=4000&until=0", { userAgent });
    await statOf("threads").toBe(threads);
  });

  test("says so when there is no WebGL", async () => {
    await open(SMALL, { before: withoutWebGl });
    expect(await alertText()).toContain("needs WebGL");
  });

  test("says so when the worker dies, and restarts", async () => {
    await open(`${SMALL}&threads=1`);
    await countOf("tick").toBeGreaterThan(0);
    await page.workers()[0].evaluate(() => reportError(new Error("out of memory")));
    expect(await alertText()).toContain("too little memory");
    await press("Restart");
    await page.getByRole("alert").waitFor({ state: "hidden" });
    await countOf("tick").toBeGreaterThan(Number(await stat("tick")));
  });

  test("explains a bad address, and can still open a battle", async () => {
    await open("scenario=clahs");
    expect(await alertText()).toMatch(/no scenario "clahs".*clash/);
    await page.goto(`${origins.isolated}/page/?scenario=${origins.plain}/scenario.json`);
    expect(await alertText()).toContain("own site");
    await page.goto(`${origins.isolated}/page/?tanks=lots`);
    expect(await alertText()).toContain('not "lots"');
    await page.goto(`${origins.isolated}/page/?threads=999`);
    expect(await alertText()).toMatch(/^threads: expected at most 256/);
    await openScenario(range);
    await statOf("tanks").toBe("2");
  });

  test("keeps an edit through a reload, and shows it as text", async () => {
    await open("scenario=skirmish&until=0", { serviceWorkers: "block" });
    await pausedAt(0);
    await tab("Build");
    await press("Army");
    await (await mapOf([120, 80])).drag([40, 4], [64, 10]);
    await statOf("tanks").toBe("5");
    await page.reload();
    await statOf("tanks").toBe("5");
    expect(await savedText()).toMatch(/\/\/ Fast enough[\s\S]*"area": \[40, 4, 24, 6\]/);
  });

  test("puts armies on a bare map, and the brush adds to them", async () => {
    await open(EMPTY);
    const rows = Array.from({ length: 40 }, (_, row) => (row < 8 ? "W" : ".").repeat(60));
    await openFiles(file("lake.map", `type octile\nheight 40\nwidth 60\nmap\n${rows.join("\n")}\n`));
    await statOf("tanks").toBe("112");
    expect((await field()).water).toBeGreaterThan(30_000);
    await tab("Command");
    await press("Brush");
    await page.mouse.click(310, 330);
    await countOf("tanks").toBeGreaterThanOrEqual(150);
  });

  test("aims a silo by clicking", async () => {
    await open(EMPTY);
    const silo = { name: "red", buildings: [{ type: "silo", at: [60, 40], manual: true }] };
    await openScenario({ ...range, teams: [silo, range.teams[1]] });
    await statOf("tanks").toBe("1");
    await expect.poll(async () => (await field()).red, patiently).toBeGreaterThan(0);
    await page.click("#field");
    await press("Aim");
    expect(await stat("missiles")).toBe("0");
    await page.mouse.click(40, 120);
    await statOf("missiles").toBe("1");
  });

  test("plays with keys and mouse, to the outcome", async () => {
    await open(EMPTY);
    await openScenario(range);
    await page.getByRole("button", { name: "Let go" }).waitFor();
    // Its tanks stand on listed points, so no other size is on offer.
    expect(await control("Tanks").isDisabled()).toBe(true);
    await page.mouse.move(300, 450);
    await page.keyboard.down("Space");
    await countOf("missiles").toBeGreaterThan(1);
    await page.keyboard.up("Space");
    await page.mouse.click(300, 450, { button: "right" });
    await expect.poll(() => page.textContent(".outcome strong"), patiently).toBe("Victory for red");
    await page.getByRole("button", { name: "Let go" }).waitFor({ state: "hidden" });
  });

  test("drives by key and by finger, while another finger aims and fires on release", async () => {
    await open(EMPTY, { hasTouch: true });
    const [player] = range.teams;
    const flagAhead = { name: "blue", flag: [47, 40], groups: [{ type: "dummy", at: [[110, 70]], behavior: "hold" }] };
    const weapons = { shell: { base: "shell", speed: 2, fuel: 60 } };
    await openScenario({ ...range, weapons, teams: [player, flagAhead], end: { capture: true } });
    await page.getByRole("button", { name: "Let go" }).waitFor();
    await page.keyboard.down("w");
    await expect.poll(() => page.locator(".outcome").innerText(), patiently).toContain("flag captured");
    await page.keyboard.up("w");

    await press("Restart");
    await page.getByRole("button", { name: "Let go" }).waitFor();
    const screen = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    const [gunner, driver] = [
      { id: 1, x: 500, y: 150 },
      { id: 2, x: 30, y: 300 },
    ];
    await touch("touchStart", gunner);
    expect(await stat("missiles")).toBe("0");
    await touch("touchStart", gunner, driver);
    await touch("touchEnd", gunner);
    await statOf("missiles").toBe("1");
    await page.locator(".outcome").waitFor();
  });
});
