import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { linkFragment, parseBenchReport, playRecording, restoreBattle } from "../../dist/index.js";
import { describeInChromium } from "../support/chromium.js";
import {
  alertText,
  countOf,
  disposed,
  file,
  hashInNode,
  linkAddress,
  open,
  openFiles,
  origins,
  page,
  patiently,
  pausedAt,
  press,
  range,
  SMALL,
  save,
  seek,
  stat,
  statOf,
  tab,
  textOf,
  useBrowser,
  withoutWebGl,
} from "../support/page.js";

/** A script for `before`. The real score takes minutes, so it is put into the report of a short run. */
function withScore() {
  const [oneThread, allThreads] = [
    { value: 80, low: 72, high: 88 },
    { value: 200, low: 150, high: 260 },
  ];
  const scaling = [
    { threads: 1, ...oneThread },
    { threads: 2, value: 150, low: 140, high: 160 },
    { threads: 4, ...allThreads },
  ];
  window.Worker = class extends Worker {
    constructor(...options) {
      super(...options);
      this.addEventListener("message", ({ data: { value } }) => {
        if (value?.results) value.score = { version: 7, oneThread, allThreads, threads: 4, scaling };
      });
    }
  };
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

    const address = await linkAddress();
    await seek(1);
    await pausedAt(1);
    await page.goto(address);
    expect(await pausedAt(end)).toBe(played);

    await openFiles(recording);
    await expect.poll(() => page.getByRole("button", { name: "Link" }).isDisabled(), patiently).toBe(true);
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

  test("ramps up until it is stopped, says so, goes back to the battle as it stood, and starts the benchmark", async () => {
    await open(`${SMALL}&until=0`);
    await pausedAt(0);
    await press("Step");
    const [hash, address] = [await pausedAt(1), page.url()];
    await tab("Stress");
    await press("Ramp up");
    await statOf("tanks").not.toBe("200");
    await press("Stop");
    await textOf("[aria-label=Ramp]").toContain("was stopped");
    expect([await pausedAt(1), page.url()]).toEqual([hash, address]);

    await press("Ramp up");
    await textOf("[aria-label=Ramp]").toMatch(/fought and drawn in real time/);
    expect(await page.getByLabel("Ramp").locator("canvas").count()).toBe(1);
    await tab("Watch");
    expect(await pausedAt(1)).toBe(hash);

    await tab("Stress");
    await press("Benchmark");
    await textOf("[data-stat=bench]").toMatch(/Timing [\s\S]*left/);
    await press("Stop");
    await textOf("[data-stat=bench]").toContain("was stopped");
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

  test("shows the score with its version, intervals and scaling curve, and none for a run that lacks one", async () => {
    const short = "bench=clash&tanks=200&threads=1&rounds=1&limit=0";
    const scores = async () => {
      await page.waitForSelector("[data-stat=bench][data-state=done]");
      return page.locator(".score").allInnerTexts();
    };
    await open(short, { before: withScore });
    expect(await scores()).toEqual(["One thread 80 (72 to 88)", "All threads (4) 200 (150 to 260)"]);
    await textOf("[data-stat=bench]").toContain("version 7, in thousands of tanks at 60 ticks a second");
    const curve = await page
      .locator(".bench .cost")
      .evaluateAll((bars) => bars.map((bar) => [bar.firstChild.textContent, bar.style.getPropertyValue("--share")]));
    expect(curve).toEqual([
      ["1 thread", "40.0%"],
      ["2 threads", "75.0%"],
      ["4 threads", "100.0%"],
    ]);
    await page.close();

    await open(short);
    expect(await scores()).toEqual([]);
  });

  test("explains the benchmark's hashes, keeps its numbers whole on a phone, and closes to the usual page", async () => {
    await open("bench=clash&tanks=1000&threads=1&rounds=2&limit=0", { viewport: { width: 320, height: 560 } });
    await textOf("[data-stat=bench]").toContain('"pinned": the battle ended');
    const linesIn = (cell) => {
      const range = new Range();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    };
    for (const cell of await page.locator(".results td:not(:first-child)").all())
      expect(await cell.evaluate(linesIn)).toBe(1);
    await press("Close");
    await statOf("tanks").toBe("20000");
  });
});
