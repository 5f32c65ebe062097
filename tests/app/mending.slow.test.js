// What Build does with slips: values that are not entered, changes that are refused, and text that is faulty.
import { expect, test } from "vitest";
import { parseScenario } from "../../dist/index.js";
import { describeInChromium } from "../support/chromium.js";
import {
  built,
  control,
  countOf,
  enter,
  FRESH,
  file,
  lakeMap,
  mapOf,
  openFiles,
  openText,
  openToBuild,
  page,
  patiently,
  pausedAt,
  picked,
  press,
  save,
  savedText,
  stat,
  statOf,
  tab,
  textOf,
  useBrowser,
  write,
} from "../support/page.js";

const TEXT = `{
  "map": { "size": [120, 80] },
  "types": {
    "scout": {
      "weapons": [] // It only looks
    },
    "default": { "weapons": [] }
  },
  "teams": [
    { "name": "red", "groups": [{ "count": 5, "area": [4, 4, 20, 20], "type": "scout" }] },
    { "name": "blue", "groups": [{ "count": 4, "area": [90, 50, 20, 20] }], "buildings": [{ "type": "base", "at": [60, 10] }] }
  ]
}
`;
const TWO_BASES = TEXT.replace("[60, 10] }", '[60, 10] }, { "type": "silo", "at": [61, 11] }');

const counts = ({ teams }) => teams.flatMap(({ groups }) => groups.map(({ count }) => count));

describeInChromium("slips in Build", () => {
  useBrowser();

  test("a value without Enter goes to the army that it was typed for, whatever is pressed next", async () => {
    await openToBuild(TEXT);
    const map = await mapOf([120, 80]);
    await map.click(10, 10);
    await control("Count").fill("7");
    await map.click(95, 55);
    expect(counts(await built())).toEqual([7, 4]);
    await press("Army");
    await control("Count").fill("6");
    await map.drag([40, 50], [52, 62]);
    expect(counts(await built())).toEqual([7, 6, 6]);
    await control("Count").fill("2");
    await page.keyboard.press("Control+Enter");
    await statOf("tanks").toBe("15");
    await countOf("tick").toBeGreaterThan(0);
  });

  test("a refused change is taken back, in plain words, and spoils none that come on its heels", async () => {
    await openToBuild(TEXT);
    const map = await mapOf([120, 80]);
    await map.click(10, 10);
    await enter("Count", 5000);
    await textOf(".build-problem").toMatch(/^That change was not made. red's army 1: .*at most 100 fit/);
    expect([await control("Count").inputValue(), await savedText()]).toEqual(["5", TEXT]);
    expect(await page.getByRole("button", { name: /do$/, disabled: false }).count()).toBe(0);

    await press("Building");
    // No battle starts until all three are in the text.
    await page.evaluate(() => {
      const send = Worker.prototype.postMessage;
      const held = [];
      Worker.prototype.postMessage = function (...message) {
        held.push(() => send.apply(this, message));
      };
      window.release = () => {
        Worker.prototype.postMessage = send;
        for (const post of held) post();
      };
    });
    for (const at of [
      [40, 40],
      [61, 11],
      [50, 60],
    ])
      await map.click(...at);
    await page.evaluate("release()");
    await expect
      .poll(async () => (await built()).teams[0].buildings.map(({ at }) => at), patiently)
      .toEqual([
        [40, 40],
        [50, 60],
      ]);
    await textOf(".build-problem").toMatch(/blue's base 1: .* shares a cell with red's base 2; move/);
  });

  test("a faulty file opens in the editor, says why after a reload too, and can be mended in Design", async () => {
    await openToBuild(TWO_BASES, FRESH);
    await textOf(".problems").toMatch(/line 11:.*shares a cell/);
    await page.reload();
    await textOf(".problems").toMatch(/shares a cell/);
    expect([await savedText(), await stat("tanks")]).toEqual([TWO_BASES, "0"]);
    await press("Design");
    await textOf(".build-problem").toMatch(/can't start.*blue's silo 2/);
    await (await mapOf([120, 80])).drag([62, 12], [70, 30]);
    expect((await built()).teams[1].buildings[1].at).toEqual([70, 30]);
  });

  test("a text with a typo keeps its map through Save and Open, and takes a seed", async () => {
    const sound = '{\n  "map": { "file": "lake.map" },\n  "teams": [{ "groups": [{ "count": 3 }] }]\n}\n';
    await openToBuild(sound, FRESH, lakeMap());
    await openText();
    await write("Scenario text", sound.replace("},", "}"));
    await tab("Watch");
    await enter("Seed", 5);
    const saved = await save("Scenario");
    await openFiles(file("again.json", saved.buffer));
    await picked().toBe("again");
    await textOf(".problems").toContain("expected a comma");
    await textOf(".cm-content").toMatch(/"seed": 5,\s+"map": \{ "file": "lake.map" \}\s+"teams"/);
    await write("Scenario text", sound);
    expect((await built()).map.file).toContain(lakeMap().buffer.toString("base64"));
  });

  test("a renamed type keeps its comments, and Delete takes only the waypoint or tank that is held", async () => {
    const patrol = '"at": [[10, 10], [10, 30]], "behavior": "patrol", "waypoints": [[40, 40], [60, 60]]';
    const text = TEXT.replace('"count": 5, "area": [4, 4, 20, 20]', patrol);
    await openToBuild(text);
    await control("Tank type").selectOption("scout");
    await enter("Type's name", "spy");
    expect(await savedText()).toBe(text.replaceAll("scout", "spy"));
    const map = await mapOf([120, 80]);
    for (const points of [
      [
        [10, 30],
        [60, 60],
      ],
      [[10, 30]],
    ]) {
      for (const point of points) await map.click(...point);
      await page.keyboard.press("Delete");
    }
    await page.keyboard.press("Delete");
    expect((await built()).teams[0].groups).toMatchObject([{ at: [[10, 10]], waypoints: [[40, 40]] }]);
  });

  test("a drag only looks round after Run, after Play and in Text", async () => {
    await openToBuild(TEXT);
    for (const next of ["Run", "Play", "Text"]) {
      await press("Water");
      await press(next);
      if (next !== "Text") await countOf("tick").toBeGreaterThan(Number(await stat("tick")));
      await (await mapOf([120, 80])).drag([50, 40], [55, 45]);
      if (next !== "Text") await press("Pause");
    }
    expect([await savedText(), Number(await stat("tick")) > 0]).toEqual([TEXT, true]);
  });

  test("keys reach the battle after Enter and on the slider, Esc closes Save, and Cmd+Enter runs", async () => {
    await openToBuild(TEXT, {
      userAgent: "Mozilla/5.0 (Macintosh) Chrome/156.0",
      before: () => Object.defineProperty(navigator, "platform", { value: "MacIntel" }),
    });
    await press("Save…");
    await page.keyboard.press("Escape");
    await page.getByRole("menu").waitFor({ state: "hidden" });
    await press("Text");
    for (const key of ["Control+Enter", "Meta+Enter"]) {
      await control("Scenario text").press(key);
      await statOf("hash").toBe("");
      await press("Restart");
      await pausedAt(0);
    }

    await tab("Watch");
    await enter("Seed", 5);
    await page.keyboard.press("0");
    await statOf("hash").toBe("");
    await control("Timeline").press("Space");
    await statOf("hash").not.toBe("");
    await expect.poll(async () => parseScenario(await savedText()).seed, patiently).toBe(5);
  });
});
