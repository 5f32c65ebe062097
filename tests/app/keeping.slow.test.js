import { buf as crc32 } from "crc-32";
import { deflateSync } from "fflate";
import { expect, test } from "vitest";
import { createBattle, linkFragment, parseScenario, RULES_VERSION } from "../../dist/index.js";
import { describeInChromium } from "../support/chromium.js";
import {
  alertCount,
  alertText,
  control,
  countOf,
  disposed,
  EMPTY,
  enter,
  FRESH,
  file,
  hashInNode,
  link,
  linkAddress,
  mapOf,
  open,
  openFiles,
  openPaused,
  openText,
  page,
  patiently,
  pause,
  pauseAfter,
  pausedAt,
  picked,
  press,
  range,
  SMALL,
  save,
  savedText,
  seek,
  stat,
  statOf,
  tab,
  textOf,
  useBrowser,
  write,
} from "../support/page.js";

const TEXT = `// My own battle
{
  "map": { "size": [80, 40] }, // small
  "teams": [{ "groups": [{ "count": 7 }] }, { "groups": [{ "count": 4 }] }],
  "types": { "default": { "weapons": [] } }
}
`;
const apart = {
  map: { size: [120, 80] },
  types: { default: { weapons: [] } },
  teams: [10, 110].map((x) => ({ groups: [{ at: [[x, 10]], behavior: "hold" }] })),
};

function forgedLink(fields) {
  const text = Buffer.from(JSON.stringify({ scenario: apart, tick: 5, commands: [], ...fields }));
  const packed = Buffer.concat([Buffer.from(Uint32Array.of(text.length).buffer), deflateSync(text)]);
  return `#battle=${Buffer.concat([Buffer.from(Int32Array.of(crc32(packed)).buffer), packed]).toString("base64url")}`;
}

describeInChromium("the user's work", () => {
  useBrowser();

  test("outlasts a seed, a refusal, a restart, a reload, another scenario, Back and Forward", async () => {
    await open(`${SMALL}&until=0`, FRESH);
    await pausedAt(0);
    await openText();
    await write("Scenario text", TEXT);
    await picked().toBe("my clash");

    // Not yet run: the seed goes into it, and the battle on show is still the old one.
    await tab("Watch");
    await enter("Seed", 5);
    await countOf("tick").toBeGreaterThan(0);
    await expect.poll(savedText, patiently).toBe(TEXT.replace("[] } }\n", '[] } },\n  "seed": 5\n'));
    expect((await link()).scenario).toMatchObject({ seed: 5, description: expect.stringContaining("Two armies") });

    await tab("Build");
    await press("Run");
    await statOf("tanks").toBe("11");
    const refused = TEXT.replace('"count": 7', '"at": [[900, 5]]');
    await write("Scenario text", refused);
    await press("Run");
    await textOf(".problems").toMatch(/line 4:.*outside/);
    await press("Restart");
    await pausedAt(0);
    expect(await savedText()).toBe(refused);

    await page.reload();
    await statOf("tanks").toBe("11");
    expect(await savedText()).toBe(refused);
    expect(await page.getByRole("tab", { selected: true }).innerText()).toBe("Build");

    await control("Scenario").selectOption("skirmish");
    await statOf("tanks").toBe("3");
    await page.goBack();
    await statOf("tanks").toBe("11");
    await page.goBack();
    await statOf("tanks").toBe("200");
    await control("Scenario").selectOption({ label: "my clash" });
    await statOf("tanks").toBe("11");
    expect(await savedText()).toBe(refused);

    page.once("dialog", (dialog) => dialog.accept());
    await press("Delete");
    await expect.poll(() => control("Scenario").innerText(), patiently).not.toContain("my clash");
  });

  test("outlasts a reload that comes before the browser has stored it", async () => {
    await open(EMPTY, FRESH);
    await openFiles(file("late.json", TEXT));
    await picked().toBe("late");
    await tab("Build");
    await page.evaluate(() => {
      IDBObjectStore.prototype.get = () => ({});
    });
    await enter("Height", 50);
    await page.reload();
    await pausedAt(0);
    expect(parseScenario(await savedText()).map.size).toEqual([80, 50]);
  });

  test("says so where the browser keeps nothing, and carries on", async () => {
    const before = () => {
      indexedDB.open = () => {
        throw new DOMException("Not here", "SecurityError");
      };
    };
    await open(EMPTY, { before });
    await openFiles(file("mine.json", TEXT));
    await statOf("tanks").toBe("11");
    await expect.poll(alertText, patiently).toContain("will not keep your work");
    expect(await savedText()).toBe(TEXT);
  });

  test("keeps an opened map, by its own name, through a reload, a file and a link", async () => {
    const rows = (glyph) => `type octile\nheight 2\nwidth 9\nmap\n....${glyph}....\n.........\n`;
    const text =
      '\uFEFF{ // on the lake\r\n"map": { "file": "maps/lake.map" }, "teams": [{ "groups": [{ "count": 2 }] }] }';
    await open(EMPTY, FRESH);
    await openFiles(file("latin.json", Buffer.from('{ "teams": [{ "name": "röd" }] }', "latin1")));
    await expect.poll(alertText, patiently).toContain("latin.json is not UTF-8");
    await openFiles(file("lake.json", text), file("lake.map", rows("?")));
    await expect.poll(alertText, patiently).toMatch(/^maps\/lake\.map:5:5: [^;]*$/);
    await openFiles(file("lake.json", text), file("lake.map", rows("W")));
    await picked().toBe("lake");
    await tab("Build");
    await page.reload();
    const hash = await pausedAt(0);

    const saved = await save("Scenario");
    expect(await hashInNode(parseScenario(String(saved.buffer)), 0)).toBe(hash);
    const address = await linkAddress();
    for (const reopen of [() => openFiles(file("again.json", saved.buffer)), () => page.goto(address)]) {
      const before = page.url();
      await reopen();
      await expect.poll(() => page.url(), patiently).not.toBe(before);
      await openText();
      await textOf(".cm-content").toContain('"file": "maps/lake.map"');
      expect(await pausedAt(0)).toBe(hash);
    }
  });

  test("offers the ground only as a file that reopens as the same", async () => {
    const offered = async () => {
      await press("Save…");
      await page.locator("[role=menu][aria-busy=false]").waitFor();
      const names = await page.getByRole("menuitem", { disabled: false }).allInnerTexts();
      await page.keyboard.press("Escape");
      return names.filter((name) => /map/i.test(name));
    };
    const groundOf = async (scenario) => disposed(await createBattle(scenario)).scene().ground;
    const read = ({ buffer }) => groundOf({ map: { file: `data:;base64,${buffer.toString("base64")}` }, teams: [{}] });
    const city = { map: { generate: "city", size: [120, 80] }, teams: [{}] };
    await openPaused(city);
    expect(await offered()).toEqual(["Map"]);
    expect((await read(await save("Map"))).cells).toEqual((await groundOf(city)).cells);

    await control("Scenario").selectOption("skirmish");
    await picked().toBe("skirmish");
    await pause();
    const { columns, rows, cellSize, cells } = await read(await save("Map"));
    expect([columns * cellSize, rows * cellSize, cells[7 * columns + 15], cells[7 * columns + 16]]).toEqual([
      120, 80, 0, 2,
    ]);

    const data = Uint8Array.from({ length: 400 }, (_, cell) => (cell % 20 === 9 ? 250 : 6 * (cell % 20)));
    const png = Buffer.from((await import("fast-png")).encode({ width: 20, height: 20, data, channels: 1 }));
    const hills = { map: { file: `data:;base64,${png.toString("base64")}` }, teams: [{}] };
    await page.goto("about:blank");
    await openPaused(hills);
    expect(await offered()).toEqual(["Heightmap"]);
    expect(await read(await save("Heightmap"))).toEqual(await groundOf(hills));

    await page.goto("about:blank");
    await openPaused({ ...hills, map: { ...hills.map, cliffSlope: 100 } });
    expect(await offered()).toEqual([]);
    expect(await page.textContent("[role=menu]")).toMatch(/A \.map is flat.*would not read back/);
  });

  test("saves nothing on Down at the closed menu", async () => {
    await openPaused(apart);
    const names = [];
    page.on("download", (download) => names.push(download.suggestedFilename()));
    await page.getByRole("button", { name: "Save…" }).focus();
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await expect.poll(() => names, patiently).toEqual(["linked battle.snapshot"]);
  });

  test("shows, links and keeps what is brushed and ordered while paused, and places what fits", async () => {
    const rows = Array.from({ length: 40 }, (_, row) => (row < 19 ? "." : "#").repeat(60));
    await openPaused({ ...apart, map: { rows } });
    await tab("Command");
    await press("Brush");
    const map = await mapOf([120, 80]);
    await map.click(60, 19);
    await statOf("tanks").toBe("52");
    // The dab's square has one row of open cells.
    await map.click(25, 53);
    await page.getByText(/There was room for \d+/).waitFor();
    const hash = await pausedAt(2);
    const tanks = await stat("tanks");
    expect([Number(tanks) > 52, await alertCount()]).toEqual([true, 0]);

    await press("Select all");
    await press("Hold");
    await seek(0);
    await statOf("tanks").toBe("2");
    await seek(2);
    expect(await pausedAt(2)).toBe(hash);
    const address = await linkAddress();
    await press("Step");
    const next = await pausedAt(3);
    await page.goto(address);
    expect(await pausedAt(2)).toBe(hash);
    await press("Step");
    expect(await pausedAt(3)).toBe(next);
    expect((await link()).commands.at(-1)).toMatchObject([2, [{ type: "order", behavior: "hold" }]]);
  });

  test("keeps a link in the address on a restart, and a played battle within reach", async () => {
    const commands = [[3, [{ type: "order", tanks: [0], behavior: "wander" }]]];
    await open(linkFragment(apart, 20, commands));
    const hash = await pausedAt(20);
    const address = page.url();
    await press("Restart");
    await pauseAfter(20);
    expect(page.url()).toBe(address);
    await control("Scenario").selectOption({ label: "linked battle, tick 20" });
    expect(await pausedAt(20)).toBe(hash);
  });

  test("a battle as it was left outlasts a reload, and a file that can't says so", async () => {
    await open(`${SMALL}&until=0`, FRESH);
    await pausedAt(0);
    await tab("Command");
    await press("Select all");
    await press("Hold");
    await press("Step");
    const hash = await pausedAt(1);
    const snapshot = await save("Snapshot");
    await control("Scenario").selectOption("skirmish");
    await control("Scenario").selectOption({ label: "clash, tick 1" });
    expect(await pausedAt(1)).toBe(hash);
    await page.reload();
    expect(await pausedAt(1)).toBe(hash);

    await tab("Build");
    await openFiles(snapshot);
    await picked().toBe("clash.snapshot");
    await page.reload();
    await expect.poll(alertText, patiently).toContain('This is not "clash.snapshot"');
  });

  test("links carry the hash, and the page says when that or the rules differ", async () => {
    await open(linkFragment(range, 5));
    const hash = await pausedAt(5);
    expect(await link()).toMatchObject({ tick: 5, hash, rules: RULES_VERSION });
    await page.goto(await linkAddress());
    await press("Step");
    await pausedAt(6);
    expect(await alertCount()).toBe(0);

    await open(forgedLink({ rules: RULES_VERSION, hash }));
    await expect.poll(alertText, patiently).toMatch(new RegExp(`^This is not the battle .* was ${hash}`));
    // Under other rules, a command that no longer works does not stop the battle.
    await open(forgedLink({ tick: 9, commands: [[1, [{ type: "drive", tank: 99, throttle: 1, turn: 0 }]]] }));
    await pausedAt(9);
    expect(await alertText()).toContain(`made with rules 1, and this page has rules ${RULES_VERSION}`);
  });
});
