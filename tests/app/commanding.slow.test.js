import { expect, test } from "vitest";
import { createBattle } from "../../dist/index.js";
import { describeInChromium } from "../support/chromium.js";
import {
  commandsOf,
  disposed,
  field,
  link,
  mapOf,
  open,
  openPaused,
  page,
  pausedAt,
  press,
  stat,
  statOf,
  tab,
  useBrowser,
} from "../support/page.js";

const line = (x) => ({ at: [10, 20, 30, 40].map((y) => [x, y]), behavior: "hold" });
const lines = {
  map: { size: [120, 80] },
  types: { default: { weapons: [] } },
  teams: [
    { name: "red", groups: [line(20)] },
    { name: "blue", groups: [line(30)] },
  ],
};

describeInChromium("commanding", () => {
  useBrowser();

  test("selects by box and click, and every order is a command that a link repeats", async () => {
    await openPaused(lines);
    await tab("Command");
    await statOf("selected").toBe("0");
    const map = await mapOf([120, 80]);
    const plain = await field();
    await map.drag([10, 5], [25, 25]);
    await statOf("selected").toBe("2");
    expect((await field()).white).toBeGreaterThan(plain.white + 20);
    await page.keyboard.down("Shift");
    await map.click(20, 40);
    await page.keyboard.up("Shift");
    await statOf("selected").toBe("3");

    await map.click(60, 60, { button: "right" });
    await press("Send");
    await map.click(80, 20);
    await press("Patrol");
    await map.click(50, 10);
    await map.click(50, 50);
    await press("Attack");
    await press("Hold");
    await press("Step");
    const hash = await pausedAt(1);
    const near = (...point) => point.map((value) => expect.closeTo(value, 0));
    const tanks = [0, 1, 3];
    expect(await commandsOf("order")).toMatchObject([
      { tanks, behavior: "goal", goal: near(60, 60) },
      { tanks, behavior: "goal", goal: near(80, 20) },
      { tanks, behavior: "patrol", waypoints: [near(50, 10), [20, 23]] },
      { tanks, behavior: "patrol", waypoints: [near(50, 10), near(50, 50), [20, 23]] },
      { tanks, behavior: "advance" },
      { tanks, behavior: "hold" },
    ]);
    const battle = disposed(await createBattle(lines));
    for (const command of (await link()).commands[0][1]) battle.command(command);
    battle.step();
    expect(battle.hash()).toBe(hash);

    // A box round both teams takes one of them.
    await map.drag([10, 5], [40, 45]);
    await statOf("selected").toBe("4");
    await page.keyboard.press("Escape");
    await statOf("selected").toBe("0");
  });

  test("gives 100,000 tanks an order that fits a link", async () => {
    await open("scenario=clash&tanks=200000&until=0", { viewport: { width: 720, height: 500 } });
    await pausedAt(0);
    await tab("Command");
    await press("Select all");
    await statOf("selected").toBe("100000");
    await press("Hold");
    const [{ tanks }] = await commandsOf("order");
    expect([tanks.length, tanks.at(-1), await stat("tick")]).toEqual([100_000, 99_999, "0"]);
  });
});
