import { expect, test } from "vitest";
import { describeInChromium } from "../support/chromium.js";
import {
  commandsOf,
  control,
  countOf,
  fingers,
  mapOf,
  nextFrame,
  open,
  openDriving,
  openPaused,
  PHONE,
  page,
  patiently,
  pause,
  pausedAt,
  press,
  range,
  SMALL,
  seek,
  stat,
  statOf,
  textOf,
  useBrowser,
} from "../support/page.js";

const far = { name: "blue", groups: [{ type: "dummy", at: [[115, 75]], behavior: "hold" }] };
const lonely = { ...range, teams: [range.teams[0], far] };
const armed = (...weapons) => ({ ...lonely, types: { ...range.types, player: { weapons } } });

const boxOf = (selector) => page.locator(selector).first().boundingBox();
const lastOf = (type) => expect.poll(async () => (await commandsOf(type)).at(-1), patiently);
const fired = () =>
  expect.poll(async () => [...new Set((await commandsOf("fire")).map(({ weapon }) => weapon))], patiently);

describeInChromium("driving", () => {
  useBrowser();

  test("lists only the tank's weapons, and says when a salvo has nobody to go for", async () => {
    await openDriving(armed("shell", "salvo"));
    expect(await page.locator(".keys-hint").innerText()).toBe(
      "WASD drives, the mouse aims. Left button: shell. Right button: salvo.",
    );
    await page.mouse.click(300, 300, { button: "right" });
    await page.getByText("No enemy is within 50 units").waitFor();
  });

  test("finds the tank again after Whole map, by Follow or by driving", async () => {
    await openDriving(lonely);
    const follow = page.getByRole("button", { name: "Follow" });
    for (const comeBack of [() => follow.click(), () => page.keyboard.down("w")]) {
      await press("Whole map");
      await follow.waitFor();
      await comeBack();
      await follow.waitFor({ state: "hidden" });
    }
    await page.keyboard.up("w");
  });

  test("takes the keys from a menu, a number and the timeline, and leaves them unchanged", async () => {
    await openDriving(lonely);
    for (const [label, key, throttle] of [
      ["Threads", "ArrowDown", -1],
      ["Seed", "ArrowUp", 1],
      ["Timeline", "ArrowDown", -1],
    ]) {
      await control(label).focus();
      await page.keyboard.down(key);
      await lastOf("drive").toMatchObject({ throttle });
      await page.keyboard.up(key);
      await lastOf("drive").toMatchObject({ throttle: 0 });
    }
    expect([await control("Threads").inputValue(), await control("Seed").inputValue(), await stat("hash")]).toEqual([
      "",
      "1",
      "",
    ]);
  });

  test("sends a tank back to its work after a rewind", async () => {
    const patrol = {
      at: [[40, 40]],
      behavior: "patrol",
      waypoints: [
        [10, 10],
        [10, 70],
      ],
    };
    await openPaused({ ...lonely, teams: [{ name: "red", groups: [patrol] }, far] });
    await (await mapOf([120, 80])).click(40, 40);
    await press("Drive");
    await press("Play");
    await countOf("tick").toBeGreaterThan(10);
    await pause();
    for (const takeOver of ["Drive", "Fork"]) {
      await seek(5);
      await pausedAt(5);
      await press(takeOver);
      await page.locator(".hud").waitFor();
      await press("Let go");
      await lastOf("order").toMatchObject({ behavior: "patrol", waypoints: patrol.waypoints });
      if (takeOver === "Drive") await press("Step");
    }
  });

  test("taking over a tank in the past stops the one that was being driven then", async () => {
    const other = { at: [[90, 20]], behavior: "hold" };
    await openDriving({ ...lonely, teams: [{ name: "red", groups: [...range.teams[0].groups, other] }, far] });
    await page.keyboard.down("d");
    await lastOf("drive").toMatchObject({ turn: 1 });
    const turning = Number(await stat("tick")) + 2;
    await countOf("tick").toBeGreaterThan(turning + 2);
    await pause();
    await page.keyboard.up("d");
    await seek(turning);
    await pausedAt(turning);
    await press("Whole map");
    await (await mapOf([120, 80])).click(90, 20);
    await press("Drive");
    await lastOf("drive").toEqual({ type: "drive", tank: 0, throttle: 0, turn: 0 });
    await textOf(".selection").toMatch(/red tank 1[\s\S]*Let go/);
  });

  test("lets go of the keys at the outcome, where Space does not carry the battle on", async () => {
    const flagAhead = { ...far, flag: [47, 40] };
    await openDriving({ ...lonely, teams: [range.teams[0], flagAhead], end: { capture: true } });
    await page.keyboard.down("w");
    await page.locator(".hud").waitFor({ state: "detached" });
    await page.keyboard.up("w");
    const end = Number(await stat("tick"));
    await page.keyboard.press("Space");
    await lastOf("drive").toMatchObject({ throttle: 0 });
    await press("Step");
    await pausedAt(end + 1);
  });

  test("does not fire what was pressed while paused", async () => {
    await openDriving(lonely);
    const tick = await pause();
    await page.mouse.click(300, 300);
    await page.keyboard.press("Space");
    await press("Play");
    await countOf("tick").toBeGreaterThan(tick + 5);
    await nextFrame();
    expect(await commandsOf("fire")).toEqual([]);
  });

  test("starts skirmish at the speed of the clock after a battle that ran flat out", async () => {
    await open(`${SMALL}&until=0`);
    await pausedAt(0);
    await control("Speed").selectOption("Infinity");
    await control("Scenario").selectOption("skirmish");
    await page.locator(".hud").waitFor();
    expect(await control("Speed").inputValue()).toBe("1");
  });

  test("aims with the mouse again after a touch", async () => {
    await openDriving(lonely, { hasTouch: true });
    await page.touchscreen.tap(500, 300);
    await fired().toEqual(["shell"]);
    await page.mouse.move(20, 300);
    await expect.poll(async () => (await commandsOf("aim")).at(-1).at[0], patiently).toBeLessThan(40);
  });

  test("on a phone has zones, every weapon, a view as far as enemies shoot, and nothing in the way", async () => {
    await openDriving({ ...lonely, types: { ...range.types, dummy: { attackRange: 50 } } }, PHONE);
    expect(await page.locator(".zone").filter({ visible: true }).count()).toBe(3);
    for (const name of ["seeker", "salvo"]) await page.getByRole("button", { name }).tap();
    await fired().toEqual(["seeker", "salvo"]);

    const touch = await fingers();
    await touch("touchStart", { id: 1, x: 30, y: 300 });
    await countOf("tick").toBeGreaterThan(Number(await stat("tick")) + 5);
    await touch("touchMove", { id: 1, x: 6, y: 300 });
    await lastOf("drive").toMatchObject({ throttle: 1, turn: -1 });
    await touch("touchEnd");

    for (const viewport of [PHONE.viewport, { width: 667, height: 375 }]) {
      await page.setViewportSize(viewport);
      await nextFrame();
      await nextFrame();
      const [stage, card, tank, toolbar] = await Promise.all(["#field", ".selection", ".ring", "#toolbar"].map(boxOf));
      expect(card.x + card.width).toBeLessThan(Math.min(stage.width / 2, tank.x));
      expect(toolbar.height).toBeLessThan(48);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
      // The barrel is pointed at the nearer edge of the view, which shows how far away that is.
      const isUpright = viewport.width < viewport.height;
      const middle = { x: stage.width / 2 + 1, y: stage.y + stage.height / 2 };
      const aimAt = async (point) => {
        await touch("touchStart", { id: 1, ...point });
        await countOf("tick").toBeGreaterThan(Number(await stat("tick")) + 5);
        await touch("touchCancel");
        return (await commandsOf("aim")).at(-1).at;
      };
      const from = await aimAt(middle);
      const to = await aimAt(
        isUpright ? { ...middle, x: 0.75 * stage.width } : { ...middle, y: stage.y + 0.75 * stage.height },
      );
      expect(2 * Math.hypot(to[0] - from[0], to[1] - from[1])).toBeGreaterThan(50);
    }
  });

  test("on a phone, cards can be dismissed, the minimap lets the panel scroll, and any file can be picked", async () => {
    const over = { ...lonely, end: { ticks: 2 } };
    await openPaused(over, PHONE);
    await page.touchscreen.tap(...(await mapOf([120, 80])).at(40, 40));
    await press("Play");
    await textOf(".outcome").toContain("Draw");
    for (const card of [".outcome", ".selection"]) {
      await page.locator(card).getByLabel("Close").tap();
      await page.locator(card).waitFor({ state: "hidden" });
    }
    await press("Step");
    await statOf("tick").toBe("3");
    expect(await page.locator(".outcome").isVisible()).toBe(false);

    await control("Minimap").scrollIntoViewIfNeeded();
    const scrolled = () => page.locator("#sidebar").evaluate(({ scrollTop }) => scrollTop);
    const [before, { x, y, width, height }, touch] = [await scrolled(), await boxOf(".minimap"), await fingers()];
    const finger = (up) => ({ id: 1, x: x + width / 2, y: y + height / 2 - up });
    await touch("touchStart", finger(0));
    for (const up of [20, 40, 60]) await touch("touchMove", finger(up));
    await touch("touchEnd");
    await expect.poll(scrolled, patiently).toBeGreaterThan(before);
    expect(await page.getAttribute("input[type=file]", "accept")).toBeNull();
  });
});
