// What the page keeps in the browser: with two tabs, with no room, and from an earlier release.
import { expect, test } from "vitest";
import { parseScenario } from "../../dist/index.js";
import released from "../fixtures/page-store-format-1.json";
import { describeInChromium } from "../support/chromium.js";
import {
  alertCount,
  built,
  control,
  downloaded,
  EMPTY,
  enter,
  FRESH,
  file,
  lakeMap,
  mapOf,
  open,
  openFiles,
  openToBuild,
  origins,
  page,
  patiently,
  pausedAt,
  picked,
  press,
  savedText,
  secondTab,
  statOf,
  stored,
  tab,
  textOf,
  turnTo,
  useBrowser,
} from "../support/page.js";

const TEXT = '{ "map": { "file": "lake.map" }, "teams": [{ "groups": [{ "count": 5, "area": [4, 4, 20, 20] }] }] }';

const keptCounts = () =>
  expect.poll(async () => {
    const countIn = ({ name, text }) => [name, parseScenario(text).teams[0].groups[0].count];
    return Object.fromEntries(Object.values(await stored("battles")).map(countIn));
  }, patiently);
const alerts = () => expect.poll(async () => String(await page.getByRole("alert").allTextContents()), patiently);

async function setCount(count) {
  await (await mapOf([120, 80])).click(10, 10);
  await enter("Count", count);
  await statOf("tanks").toBe(String(count));
}

async function discard() {
  page.once("dialog", (dialog) => dialog.accept());
  await press("Delete");
}

/** Goes to the page's site, in a browser with nothing stored, but not to the page. */
const openBeside = () => open("", { ...FRESH, path: "isolate.js" });

/** Both have the battle open in Build. */
async function twoTabs() {
  await openToBuild(TEXT, FRESH, lakeMap());
  await keptCounts().toEqual({ field: 5 });
  const tabs = [page, await secondTab()];
  turnTo(tabs[1]);
  await tab("Build");
  await press("Restart");
  await pausedAt(0);
  return tabs;
}

describeInChromium("the page's store", () => {
  useBrowser();

  test("keeps both versions of a battle that two tabs edit, and says so", async () => {
    const [first] = await twoTabs();
    await setCount(6);
    turnTo(first);
    await setCount(7);
    await alerts().toContain('your version is kept as "field (copy)"');
    await picked().toBe("field (copy)");
    await keptCounts().toEqual({ field: 6, "field (copy)": 7 });
  });

  test("Delete in one tab takes neither another's newer edits nor its map", async () => {
    const [first, second] = await twoTabs();
    await setCount(6);
    turnTo(first);
    await discard();
    await alerts().toContain("so it was not deleted");
    await statOf("tanks").toBe("6");
    await discard();
    await picked().toBe("skirmish");
    expect([await stored("battles"), await stored("files")]).toEqual([{}, {}]);

    turnTo(second);
    await setCount(7);
    await alerts().toContain("it is kept again");
    await page.reload();
    await statOf("tanks").toBe("7");
    expect((await built()).map.file).toContain(lakeMap().buffer.toString("base64"));
  });

  test("a battle can be copied, and no two have one name, whichever tab gives it", async () => {
    const [first] = await twoTabs();
    await press("Copy");
    await picked().toBe("field (copy)");
    await setCount(6);
    await enter("Name", "ours");
    await keptCounts().toEqual({ field: 5, ours: 6 });
    turnTo(first);
    await enter("Name", "ours");
    await picked().toBe("ours 2");
    await keptCounts().toEqual({ "ours 2": 5, ours: 6 });
  });

  test("asks for lasting storage, and takes a failed request for a failure", async () => {
    const before = () => {
      navigator.storage.persist = async () => Object.assign(window, { hasAsked: true });
      // As on a full Safari, the request fails, and not the transaction that it is in.
      IDBObjectStore.prototype.put = function (value, key) {
        this.add(value, key);
        return this.add(value, key);
      };
    };
    await openToBuild(TEXT, { before }, lakeMap());
    await alerts().toContain("will not keep your work");
    expect(await page.evaluate("hasAsked")).toBeTruthy();
  });

  test("when really full says so, loses nothing, and stores the rest once there is room", async () => {
    await openBeside();
    const browser = await page.context().newCDPSession(page);
    await browser.send("Storage.overrideQuotaForOrigin", { origin: origins.isolated, quotaSize: 1 });
    await page.goto(`${origins.isolated}/page/?${EMPTY}`);
    await tab("Build");
    await openFiles(file("field.json", TEXT), lakeMap());
    await alerts().toMatch(/will not keep your work.*Quota/);
    await setCount(6);
    await control("Scenario").selectOption("skirmish");
    await statOf("tanks").toBe("3");
    await control("Scenario").selectOption({ label: "field" });
    await statOf("tanks").toBe("6");
    expect(await savedText()).toContain(lakeMap().buffer.toString("base64"));
    await keptCounts().toEqual({});

    await browser.send("Storage.overrideQuotaForOrigin", { origin: origins.isolated });
    await press("New");
    await expect.poll(alertCount, patiently).toBe(0);
    await page.reload();
    await control("Scenario").selectOption({ label: "field" });
    await statOf("tanks").toBe("6");
  });

  test("opens all that format 1 kept: a battle with its map, a change left behind, a policy and a network", async () => {
    await openBeside();
    await page.evaluate(async ({ databases, localStorage: left }) => {
      Object.assign(localStorage, left);
      for (const [name, items] of Object.entries(databases)) {
        const request = indexedDB.open(name);
        request.onupgradeneeded = () => {
          const store = request.result.createObjectStore("items");
          for (const [key, item] of Object.entries(items)) store.put(item, key);
        };
        await new Promise((done) => request.addEventListener("success", done));
      }
    }, released);
    const only = (kind) => Object.values(released.databases[`enfilade-${kind}`]);
    const lake = only("battles").find(({ name }) => name === "lake");
    await page.goto(`${origins.isolated}/page/?mine=${lake.id}&until=0`);
    await statOf("tanks").toBe("5");
    expect(await savedText()).toBe(lake.text.replace("lake.map", `${only("files")[0]["lake.map"]}#lake.map`));
    await tab("Script");
    await textOf(".cm-content").toContain("orders.turn.fill(1)");
    await tab("Train");
    const { buffer } = await downloaded(() => press("Save"));
    expect(`data:;base64,${buffer.toString("base64")}`).toBe(only("networks")[0].source);

    await tab("Build");
    await control("Scenario").selectOption({ label: "late" });
    await statOf("tanks").toBe("7");
    await enter("Width", 90);
    expect((await built()).map.size).toEqual([90, 50]);
    await keptCounts().toEqual({ lake: 3, late: 7 });
    expect(await alertCount()).toBe(0);
  });
});
