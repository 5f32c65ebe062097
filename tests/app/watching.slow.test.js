import { expect, test } from "vitest";
import { createBattle, linkFragment } from "../../dist/index.js";
import { describeInChromium, look } from "../support/chromium.js";
import {
  control,
  countOf,
  disposed,
  downloaded,
  EMPTY,
  field,
  hashInNode,
  mapOf,
  nextFrame,
  open,
  openPaused,
  page,
  patiently,
  pausedAt,
  press,
  seek,
  stat,
  statOf,
  tab,
  textOf,
  useBrowser,
} from "../support/page.js";

const tanks = (behavior, ...at) => [{ at, heading: 0, behavior }];
const brawl = {
  map: { size: [60, 40] },
  types: { default: { health: 20 } },
  teams: [
    { name: "raiders", groups: [{ count: 30, area: [0, 0, 25, 40], heading: 0 }] },
    { name: "blue", groups: [{ count: 12, area: [35, 0, 25, 40], heading: 180 }] },
  ],
};

async function inNode(scenario, isThere) {
  const battle = disposed(await createBattle(scenario));
  while (!isThere(battle)) battle.step();
  return battle;
}

describeInChromium("watching", () => {
  useBrowser();

  test("the chart shows a measure of the swarms once that is chosen", async () => {
    const drawing = () => page.locator(".strength-chart canvas").evaluate((canvas) => canvas.toDataURL());
    const changesFrom = (before) => expect.poll(async () => (await drawing()) !== before, patiently).toBe(true);
    await open(linkFragment(brawl, 60));
    await pausedAt(60);
    for (const measure of ["Radius", "Clusters"]) {
      const before = await drawing();
      await control("Chart").selectOption(measure);
      await changesFrom(before);
      expect(await control("Link friends within").isVisible()).toBe(measure === "Clusters");
    }
  });

  test("the chart is the same after scrubbing, and a replay pauses at the outcome", async () => {
    const end = (await inNode(brawl, ({ outcome }) => outcome)).tick;
    await open(linkFragment(brawl, end + 50));
    await pausedAt(end + 50);
    const chart = async () => {
      await page.waitForTimeout(700);
      return page.locator(".strength-chart canvas").evaluate((canvas) => canvas.toDataURL());
    };
    const whole = await chart();
    for (const tick of [5, end + 50]) {
      await seek(tick);
      await pausedAt(tick);
    }
    await expect.poll(async () => (await chart()) === whole, patiently).toBe(true);

    await seek(end - 5);
    await pausedAt(end - 5);
    await press("Play");
    await pausedAt(end);
    await textOf(".outcome strong").toBe("Victory for raiders");
  });

  test("after scrubbing back, the chart still ends at the battle's last tick", async () => {
    const end = (await inNode(brawl, ({ outcome }) => outcome)).tick;
    await open(EMPTY);
    await page.evaluate('import("/browser.js").then((module) => void (window.enfilade = module))');
    const last = await page.evaluate(
      async ([scenario, until]) => {
        const battle = await window.enfilade.startBattle(scenario, { paused: true });
        await battle.step(until);
        await battle.seek(3);
        const { ticks, alive } = await battle.strengths();
        battle.dispose();
        return [ticks.at(-1), alive[1].at(-1)];
      },
      // Between two samples.
      [brawl, end - (end % 5) + 7],
    );
    expect(last).toEqual([end - (end % 5) + 7, 0]);
  });

  test("the timeline's range is true after a drag on a running battle", async () => {
    await openPaused({ ...brawl, types: { default: { weapons: [] } } });
    await press("Play");
    await countOf("tick").toBeGreaterThan(10);
    const { x, y, width, height } = await control("Timeline").boundingBox();
    await page.mouse.move(x + width - 6, y + height / 2);
    await page.mouse.down();
    const held = Number(await control("Timeline").getAttribute("max"));
    await countOf("tick").toBeGreaterThan(held + 20);
    await page.mouse.move(x + width / 2, y + height / 2);
    await countOf("tick").toBeLessThan(held);
    await page.mouse.up();
    await expect
      .poll(async () => Number(await control("Timeline").getAttribute("max")), patiently)
      .toBeGreaterThan(held + 20);
  });

  test("explains a tank and a missile, and shows what a tick costs", async () => {
    const rows = Array.from({ length: 20 }, (_, row) => `${".".repeat(24)}${row < 12 ? "#" : "."}${".".repeat(15)}`);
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
    const battle = await inNode(scenario, ({ tick }) => tick === 35);
    await open(linkFragment(scenario, 35));
    const hash = await pausedAt(35);
    const { click } = await mapOf([80, 40]);

    await click(40, 20);
    await textOf(".facts").toMatch(/holding, attacking\s+Sees\s+tank 2\s+Target\s+tank 2/);
    await press("Can it see…");
    await click(64, 20);
    await textOf(".facts").toContain("Hidden by the cell in column 24");
    expect(await page.locator(".marks :is(.cone, .target, .blocker)").count()).toBe(3);
    await click(battle.missiles.x[0], battle.missiles.y[0]);
    await textOf(".facts").toMatch(
      new RegExp(`seeker\\s+Target\\s+tank 2\\s+Fuel\\s+${battle.missiles.fuel[0].toFixed(2)} s`),
    );

    await tab("Stress");
    await textOf(".costs").toMatch(/sense\s+[\d.]+ ms[\s\S]*Memory: [\d.]+ MB/);
    expect(hash).toBe(battle.hash());
    await press("Step");
    expect(await pausedAt(36)).toBe(await hashInNode(scenario, 36));
  });

  test("a click on a tank takes it and not the missile over it, and its health reads as it is", async () => {
    const scenario = {
      map: { size: [60, 40] },
      types: { default: { health: 100 }, dummy: { weapons: [] } },
      weapons: { shell: { speed: 12, fuel: 3, reload: 3 } },
      teams: [
        { groups: tanks("hold", [20, 20]) },
        { name: "blue", groups: [{ ...tanks("hold", [40, 20])[0], type: "dummy" }] },
      ],
    };
    const battle = await inNode(scenario, ({ tanks, missiles }) => tanks.health[1] === 90 && missiles.x[0] > 38.7);
    await open(linkFragment(scenario, battle.tick));
    await pausedAt(battle.tick);
    await (await mapOf([60, 40])).click(39.25, 20);
    await textOf(".selection").toMatch(/blue tank 1\s+90% health/);
    await textOf(".facts").toContain("90 of 100");
  });

  test("an interceptor climbs, with its line between the missiles, and a silo says when it is loaded", async () => {
    const scenario = {
      map: { size: [160, 100] },
      teams: [{ buildings: [{ type: "silo", at: [10, 70] }] }, { buildings: [{ type: "airDefense", at: [140, 70] }] }],
    };
    const battle = await inNode(scenario, ({ missiles, weapons }) =>
      missiles.weapon.some((weapon, row) => weapons[weapon] === "interceptor" && missiles.z[row] > 15),
    );
    const drawnAt = (id) => {
      const { at, height } = battle.inspectMissile(id);
      return [at[0], at[1] - 0.3 * height];
    };
    const row = battle.missiles.weapon.indexOf(battle.weapons.indexOf("interceptor"));
    const [from, to] = [drawnAt(battle.missiles.id[row]), drawnAt(battle.missiles.target[row])];
    await open(linkFragment(scenario, battle.tick));
    await pausedAt(battle.tick);
    const map = await mapOf([160, 100]);
    await map.click(...from);
    await textOf(".facts").toMatch(/interceptor[\s\S]*Flight\s+climbing/);
    const numbers = (await page.getAttribute(".marks .target", "d"))
      .match(/[\d.]+/g)
      .slice(0, 4)
      .map(Number);
    expect(numbers).toEqual([...from, ...to].map((value) => expect.closeTo(value, 1)));

    await map.click(10, 70);
    await textOf(".selection").toMatch(/silo 0\s+100% health. Loaded in \d s/);
    await press("Aim");
    await map.click(80, 20);
    await press("Step");
    await textOf(".selection").toMatch(/Your strike leaves in \d s/);
    await seek(0);
    await textOf(".selection").toContain("Loaded.");
  });

  test("shows armour, spread and ammunition, in the inspector and in the picture", async () => {
    const gunner = (type) => ({
      map: { size: [30, 20] },
      weapons: { shell: { ammo: 2, spread: 5, reload: 0.5 } },
      types: { gunner: type, dummy: { weapons: [] } },
      teams: [
        { name: "red", groups: [{ ...tanks("hold", [8, 10])[0], type: "gunner" }] },
        { name: "blue", groups: [{ ...tanks("hold", [24, 10])[0], type: "dummy" }] },
      ],
    });
    await openPaused(gunner({}));
    const bare = await field();
    await open(linkFragment(gunner({ armor: { front: 0.8, side: 0.25 } }), 20));
    await pausedAt(20);
    await seek(0);
    await pausedAt(0);
    const armored = await field();
    expect(armored.white).toBeGreaterThan(bare.white + 50);

    await seek(20);
    await pausedAt(20);
    await (await mapOf([30, 20])).click(8, 10);
    await textOf(".facts").toMatch(/Armour\s+front 80%, side 25%, rear 0%\s+shell\s+1 shot left, strays up to 5°/i);
    expect(await page.locator(".marks .spread").count()).toBe(1);
    await page.keyboard.press("Escape");
    await press("Play");
    await countOf("tick").toBeGreaterThan(80);
    expect((await field()).red).toBeLessThan(0.8 * armored.red);
  });

  test("the minimap shows a team of one among thousands, and flags", async () => {
    const crowd = { name: "red", groups: [{ count: 9000, area: [0, 0, 300, 200], behavior: "hold" }] };
    const seen = async (blue) => {
      await page?.goto("about:blank");
      await openPaused({ map: { size: [400, 200] }, teams: [crowd, { name: "blue", ...blue }] });
      await expect.poll(async () => (await look(page, ".minimap")).red, patiently).toBeGreaterThan(100);
      return (await look(page, ".minimap")).blue;
    };
    expect(await seen({ groups: tanks("hold", [350, 101]) })).toBeGreaterThan(3);
    expect(await seen({ flag: [350, 100] })).toBeGreaterThan(3);
  });

  test("saves a video of the battle so far, which plays", async () => {
    await open(linkFragment(brawl, 40), { viewport: { width: 720, height: 500 } });
    const hash = await pausedAt(40);
    await press("Save…");
    await page.getByRole("menuitem", { name: "Video…" }).click();
    const { name, buffer } = await downloaded(() => press("The battle so far"));
    const film = await page.evaluate(async (base64) => {
      const video = Object.assign(document.createElement("video"), { src: `data:video/mp4;base64,${base64}` });
      const next = (type) =>
        new Promise((resolve, reject) => Object.assign(video, { [type]: resolve, onerror: reject }));
      document.body.append(video);
      await next("onloadeddata");
      const redAt = async (currentTime) => {
        // "seeked" can come before the frame does.
        const isShown = ({ mediaTime }) => Math.abs(mediaTime - currentTime) < 1 / 30;
        await new Promise((resolve) => {
          const check = (_, frame) => (isShown(frame) ? resolve() : video.requestVideoFrameCallback(check));
          video.requestVideoFrameCallback(check);
          video.currentTime = currentTime;
        });
        const context = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
        context.drawImage(video, 0, 0);
        const { data } = context.getImageData(0, 0, video.videoWidth, video.videoHeight);
        return data.filter((red, index) => index % 4 === 0 && red > 150 && red > 2 * data[index + 2]).length;
      };
      return { seconds: video.duration, last: await redAt(0.69), first: await redAt(0.01) };
    }, buffer.toString("base64"));
    expect([name, film.seconds]).toEqual(["linked battle.mp4", expect.closeTo(21 / 30, 2)]);
    expect(Math.min(film.first, film.last)).toBeGreaterThan(500);
    expect(film.last).not.toBe(film.first);
    await nextFrame();
    expect(await stat("hash")).toBe(hash);
  });

  test("a video of a slow speed and few ticks repeats no picture, at a fight that the camera has found", async () => {
    const far = { ...brawl, map: { size: [900, 500] }, tickRate: 10 };
    await open(linkFragment(far, 4), {
      viewport: { width: 720, height: 500 },
      // Notes each picture as it is copied into the film.
      before: () => {
        const { drawImage } = CanvasRenderingContext2D.prototype;
        window.filmed = [];
        CanvasRenderingContext2D.prototype.drawImage = function (from, ...place) {
          drawImage.call(this, from, ...place);
          if (from.id === "field") window.filmed.push(this.canvas.toDataURL());
        };
      },
    });
    await pausedAt(4);
    const distant = await field();
    await press("Follow the action");
    await expect.poll(async () => (await field()).red, patiently).toBeGreaterThan(10 * distant.red);
    await press("Follow the action");
    await control("Speed").selectOption("0.5");
    await press("Save…");
    await page.getByRole("menuitem", { name: "Video…" }).click();
    await downloaded(() => press("The battle so far"));
    expect(await page.evaluate(() => [filmed.length, new Set(filmed).size])).toEqual([25, 25]);
  });

  test("the status bar gives the ticks and pictures a second that are reached", async () => {
    await openPaused({ ...brawl, types: { default: { weapons: [] } } });
    await control("Speed").selectOption("0.05");
    await press("Play");
    const near = (rate) => (value) => Math.abs(value - rate) < 0.7;
    await countOf("tick-rate").toSatisfy(near(3));
    await countOf("picture-rate").toSatisfy(near(3));
    await press("Pause");
    await statOf("tick-rate").toBe("");
  });
});
