import { expect, test } from "vitest";
import { describeInChromium } from "../support/chromium.js";
import {
  fingers,
  mapOf,
  nextFrame,
  openPaused,
  PHONE,
  page,
  press,
  range,
  tab,
  textOf,
  useBrowser,
} from "../support/page.js";

/** Run in the page: whether all of the element is on the screen, with nothing over it. */
function isInView(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const isOnTop = (x) => element.contains(document.elementFromPoint(x, (top + bottom) / 2));
  return left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight && [left + 3, right - 3].every(isOnTop);
}

const named = (name) => page.getByRole("button", { name, exact: true });

describeInChromium("on a phone", () => {
  useBrowser();

  test.each([
    [320, 568],
    [568, 320],
    [844, 390],
  ])("of %d by %d, everything is in view and fits a finger", async (width, height) => {
    await openPaused(range, { ...PHONE, viewport: { width, height } });
    await page.touchscreen.tap(...(await mapOf([120, 80])).at(40, 40));
    await textOf(".selection").toContain("red tank 0");
    const figures = ["time", "tick", "hash"].map((name) => page.locator(`[data-stat=${name}]`));
    const bars = await page.locator(":is(#toolbar, #timeline, #stage) .control:visible").all();
    for (const part of [...figures, ...bars]) expect(await part.evaluate(isInView), await part.innerText()).toBe(true);

    await tab("Build");
    await named("Add a type").scrollIntoViewIfNeeded();
    for (const name of ["Run", "Undo"]) expect(await named(name).evaluate(isInView), name).toBe(true);
    const heights = await page
      .locator(".control:visible")
      .evaluateAll((all) => all.map(({ offsetHeight }) => offsetHeight));
    expect(Math.min(...heights)).toBeGreaterThanOrEqual(44);
    expect(await page.evaluate(() => [innerWidth, document.documentElement.scrollWidth])).toEqual([width, width]);
  });

  test("a pinch zooms in on the tank that is followed, and a drag leaves it", async () => {
    await openPaused(range, PHONE);
    await page.touchscreen.tap(...(await mapOf([120, 80])).at(40, 40));
    await press("Follow");
    const touch = await fingers();
    const isFollowedAfter = async (...moves) => {
      for (const [step, xs] of moves.entries()) {
        await touch(step === 0 ? "touchStart" : "touchMove", ...xs.map((x, id) => ({ id, x, y: 100 })));
        await nextFrame();
      }
      await touch("touchEnd");
      await nextFrame();
      return named("Follow").getAttribute("aria-pressed");
    };
    expect(await isFollowedAfter([160, 200], [120, 240])).toBe("true");
    expect(await isFollowedAfter([160], [220])).toBe("false");
  });
});
