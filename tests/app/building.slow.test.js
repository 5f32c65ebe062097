import { expect, test } from "vitest";
import { describeInChromium } from "../support/chromium.js";
import {
  built,
  control,
  countOf,
  enter,
  fingers,
  mapOf,
  openToBuild,
  page,
  press,
  savedText,
  statOf,
  textOf,
  useBrowser,
  write,
} from "../support/page.js";

const TEXT = `{
  "map": { "size": [120, 80] }, // the field
  "teams": [
    // Ours
    { "name": "red", "groups": [{ "count": 5, "area": [4, 4, 20, 20] }] },
    { "name": "blue" }
  ]
}
`;

describeInChromium("building a battle", () => {
  useBrowser();

  test("with the mouse goes into the text, beside its comments, and can be undone", async () => {
    await openToBuild(TEXT);
    const map = await mapOf([120, 80]);
    await map.drag([10, 10], [20, 40]);
    await map.drag([34, 54], [40, 70]);
    await enter("Count", 12);
    await enter("Facing", 90);
    await press("Waypoint");
    await map.click(50, 10);
    await map.click(60, 70);
    await press("Add a type");
    await enter("Health", 55);
    await control("Weapon 2").selectOption("seeker");

    await control("Team").selectOption({ label: "blue" });
    await press("Army");
    await map.drag([90, 30], [114, 50]);
    await press("Goal");
    await map.click(70, 40);
    await press("Flag");
    await map.click(110, 10);
    await press("Building");
    await page.getByRole("combobox", { name: "Building" }).selectOption("silo");
    await map.click(100, 70);
    const waypoints = [
      [50, 10],
      [60, 70],
    ];
    const scenario = await built();
    expect(scenario.types).toEqual({ type2: { health: 55, weapons: ["shell", "seeker"] } });
    expect(scenario.teams).toEqual([
      {
        name: "red",
        groups: [{ count: 12, area: [14, 34, 26, 36], heading: 90, behavior: "patrol", waypoints, type: "type2" }],
      },
      {
        name: "blue",
        groups: [{ count: 20, area: [90, 30, 24, 20], heading: 180, behavior: "goal", goal: [70, 40] }],
        flag: [110, 10],
        buildings: [{ type: "silo", at: [100, 70] }],
      },
    ]);

    await page.keyboard.press("Delete");
    await press("Wall");
    await map.drag([61, 21], [61, 59]);
    await textOf("[aria-label=Ground]").toContain("painted");
    await press("Water");
    await map.click(5, 5);
    const { map: ground, teams } = await built();
    expect([ground.rows[20].indexOf("###"), ground.rows[2].indexOf("~~~"), teams[1].buildings]).toEqual([29, 1, []]);
    const text = await savedText();
    expect(text).toMatch(/\/\/ the field[\s\S]*\/\/ Ours/);

    while (await page.getByRole("button", { name: "Undo" }).isEnabled()) await page.keyboard.press("Control+z");
    expect(await savedText()).toBe(TEXT);
    while (await page.getByRole("button", { name: "Redo" }).isEnabled()) await page.keyboard.press("Control+Shift+z");
    expect(await savedText()).toBe(text);
    await press("Run");
    await countOf("tick").toBeGreaterThan(0);
  });

  test("with a finger, while two fingers only move the view", async () => {
    await openToBuild(TEXT, { hasTouch: true, viewport: { width: 375, height: 667 } });
    await press("Army");
    const [map, touch] = [await mapOf([120, 80]), await fingers()];
    const finger = (id, ...point) => ({ id, x: map.at(...point)[0], y: map.at(...point)[1] });
    await touch("touchStart", finger(1, 60, 20));
    await touch("touchMove", finger(1, 84, 44));
    await touch("touchEnd");
    await statOf("tanks").toBe("29");
    const before = await page.locator("#field").screenshot();
    await touch("touchStart", finger(1, 50, 60));
    await touch("touchStart", finger(1, 50, 60), finger(2, 70, 60));
    await touch("touchMove", finger(1, 30, 60), finger(2, 90, 60));
    await touch("touchEnd");
    expect((await built()).teams[0].groups).toHaveLength(2);
    expect((await page.locator("#field").screenshot()).equals(before)).toBe(false);
  });

  test("as text: loaded on demand, beside the map, with completion and errors in place", async () => {
    await openToBuild(TEXT);
    const scripts = () =>
      page.evaluate(() =>
        performance
          .getEntriesByType("resource")
          .map(({ name }) => name)
          .join(),
      );
    expect(await scripts()).not.toContain("editor");
    await press("Text");
    await write("Scenario text", '{ "teams": [\n{ "groups": [{ "cuont": 3 }] }] }');
    expect(await scripts()).toContain("editor");
    await textOf(".problems").toMatch(/line 2:.*cuont/);
    expect(await page.locator(".cm-lintRange-error").allInnerTexts()).toContain('"cuont"');
    const [stage, editor] = await Promise.all(["#field", ".editor"].map((part) => page.locator(part).boundingBox()));
    expect(stage.x + stage.width).toBeLessThanOrEqual(editor.x);

    await write("Scenario text", '{ "teams": [{ "name": "<i>us</i>", "groups": [{ "count": 3,  }] }] }');
    for (let step = 0; step < 8; step++) await page.keyboard.press("ArrowLeft");
    for (const [typed, offered] of [
      ['"beh', '"behavior"'],
      ['"wan', '"wander"'],
    ]) {
      await page.keyboard.type(typed);
      await page.getByRole("option", { name: offered }).click();
    }
    await textOf(".cm-content").toContain('"count": 3, "behavior": "wander" }]');
    await page.keyboard.press("ControlOrMeta+Enter");
    await statOf("tanks").toBe("3");
    expect(await page.textContent(".team-name")).toBe("<i>us</i>");
  });
});
