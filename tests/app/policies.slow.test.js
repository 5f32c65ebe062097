import { expect, test } from "vitest";
import { linkFragment } from "../../dist/index.js";
import { describeInChromium } from "../support/chromium.js";
import { countOf, open, page, patiently, press, seek, stat, statOf, useBrowser } from "../support/page.js";

/** Red stands out of blue's sight, so nothing happens unless a policy makes it. */
const standoff = {
  map: { size: [80, 40] },
  types: { default: { health: 10 } },
  teams: [
    { name: "red", groups: [{ at: [[10, 20]], heading: 0, behavior: "hold" }] },
    { name: "blue", groups: [{ at: [[45, 20]], heading: 0, behavior: "manual" }] },
  ],
};

async function swapIn(source) {
  await page.getByLabel("Policy source").fill(source);
  await press("Swap in");
}

describeInChromium("a policy on the page", () => {
  useBrowser();

  test("is swapped in, replays without its code, and cannot take the page down", async () => {
    await open(linkFragment(standoff, 0));
    await statOf("tick").toBe("0");
    await press("Restart");
    await countOf("tick").toBeGreaterThan(0);
    await press("Policy");
    await swapIn("export default {");
    await page.getByRole("log").getByText("red: ").waitFor();

    await swapIn("export default { decide: ({ orders }: any) => orders.fire.fill(1) }");
    await statOf("hash").not.toBe("");
    const [tick, hash] = [await stat("tick"), await stat("hash")];
    for (const to of ["0", tick]) {
      await seek(to);
      await statOf("tick").toBe(to);
    }
    await statOf("hash").toBe(hash);

    await press("Restart");
    await statOf("hash").toBe("");
    await swapIn("export default { decide() { for (;;); } }");
    await expect
      .poll(() => page.getByRole("alert").allTextContents(), patiently)
      .toEqual([expect.stringMatching(/"red" failed at tick \d+: it gave no answer/)]);
    const stoppedAt = Number(await stat("tick"));
    await press("Restart");
    await countOf("tick").toBeGreaterThan(stoppedAt + 10);
  }, 60_000);
});
