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
  seek,
  stat,
  statOf,
  tab,
  textOf,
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

  test("counts only the living among those selected", async () => {
    const types = { default: { health: 1, weapons: [] }, gunner: { weapons: ["salvo"], sight: { angle: 360 } } };
    const weapons = { salvo: { ammo: 1, lockRange: 12 } };
    const gunner = { type: "gunner", at: [[28, 10]], behavior: "hold" };
    await openPaused({ ...lines, types, weapons, teams: [lines.teams[0], { name: "blue", groups: [gunner] }] });
    await tab("Command");
    await press("Select all");
    await statOf("selected").toBe("4");
    await press("Play");
    await statOf("tanks").toBe("4");
    await statOf("selected").toBe("3");
  });

  test("after a rewind, new tanks inherit neither a selection nor a route", async () => {
    await openPaused(lines);
    await tab("Command");
    const map = await mapOf([120, 80]);
    await press("Brush");
    await map.click(80, 40);
    await pausedAt(1);
    await press("Brush");
    await press("Select all");
    await statOf("selected").toBe("54");
    await map.click(60, 70, { button: "right" });
    await page.locator("[data-overlay=command]").waitFor();
    await seek(0);
    await pausedAt(0);
    await press("Brush");
    await map.click(80, 40);
    await pausedAt(1);
    await statOf("selected").toBe("4");
    await page.locator("[data-overlay=command]").waitFor({ state: "hidden" });
  });

  test("a silo that is aimed while paused says so, and its target is marked", async () => {
    const silo = { name: "red", buildings: [{ type: "silo", at: [60, 40], manual: true }] };
    await openPaused({ ...lines, teams: [silo, lines.teams[1]] });
    const map = await mapOf([120, 80]);
    await map.click(60, 40);
    await press("Aim");
    await map.click(100, 60);
    await textOf(".selection").toContain("Your strike leaves");
    const mark = page.locator("[data-overlay=strikes]");
    await mark.waitFor();
    const [{ x, y }, [targetX, targetY]] = [await mark.boundingBox(), map.at(100, 60)];
    const opacityAt = (canvas, at) => canvas.getContext("2d").getImageData(...at, 1, 1).data[3];
    expect(await mark.evaluate(opacityAt, [targetX - x, targetY - y])).toBeGreaterThan(200);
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
