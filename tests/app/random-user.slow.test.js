// A seeded user who edits, undoes, reloads and goes between two tabs. After each step, what is shown, what is kept and
// what Save writes must be one battle. For more of them: USER_SEEDS=50 USER_STEPS=100 npx vitest run random-user
import { expect, onTestFailed, test } from "vitest";
import { parseScenario } from "../../dist/index.js";
import { describeInChromium } from "../support/chromium.js";
import {
  control,
  FRESH,
  hashInNode,
  lakeMap,
  mapOf,
  openToBuild,
  page,
  patiently,
  press,
  secondTab,
  stored,
  tab,
  turnTo,
  useBrowser,
  write,
} from "../support/page.js";
import { seededRandom } from "../support/random.js";

const SEEDS = Array.from({ length: Number(process.env.USER_SEEDS ?? 1) }, (_, index) => index + 1);
const STEPS = Number(process.env.USER_STEPS ?? 30);

const TEXT = `// Mine
{
  "map": { "file": "lake.map" },
  "types": { "default": { "weapons": [] } },
  "teams": [
    { "name": "red", "groups": [{ "count": 5, "area": [4, 4, 20, 20] }], "buildings": [{ "type": "base", "at": [60, 30] }] },
    { "name": "blue", "groups": [{ "count": 4, "area": [90, 50, 20, 20] }] }
  ]
}
`;
const TYPO = "oops\n";

const withoutFiles = (text) => text.replace(/data:;base64,[^"#]*#/g, "");
const keptTexts = async () =>
  Object.fromEntries(Object.values(await stored("battles")).map(({ id, text }) => [id, text]));
/** Presses Design, Pause and Save, and reads the page, all in one go. A real download at each step would take most of the time. */
const glance = () =>
  page.evaluate(async () => {
    const button = (name) => [...document.querySelectorAll("button")].find(({ textContent }) => textContent === name);
    while (!button("Design")) await new Promise(requestAnimationFrame);
    button("Design").click();
    button("Pause")?.click();
    button("Save…").click();
    let saved;
    HTMLAnchorElement.prototype.click = function () {
      saved = fetch(this.href).then((response) => response.text());
    };
    button("Scenario").click();
    document.querySelector("[role=menu]").hidePopover();
    return {
      id: new URL(location.href).searchParams.get("mine"),
      isLoading: !saved || !document.querySelector(".loading").hidden,
      tick: Number(document.querySelector("[data-stat=tick]").dataset.value),
      hash: document.querySelector("[data-stat=hash]").dataset.value,
      problem: document.querySelector(".build-problem").textContent,
      saved: await saved,
    };
  });
const pressIfThere = async (name) => {
  const button = page.getByRole("button", { name, exact: true, disabled: false });
  if (await button.isVisible()) await button.click();
};

/** Each begins and ends in Build. Those that draw do nothing while the text has a typo. */
function actionsOf(random, turnToOtherTab) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const point = () => [pick([10, 60, 61, 80, 100]), pick([10, 30, 31, 60])];
  const drawWith = (tool, draw) => async () => {
    if (!(await control("Selected").isVisible())) return;
    await press(tool);
    await draw(await mapOf([120, 80]));
  };
  const dragAbout = (map, [x, y] = point()) => map.drag([x, y], [x + 12, y + 14]);
  const retype = (change) => async () => {
    const { saved } = await glance();
    await press("Text");
    await write("Scenario text", change(withoutFiles(saved)));
  };
  return {
    army: drawWith("Army", dragAbout),
    building: drawWith("Building", (map) => map.click(...point())),
    wall: drawWith("Wall", dragAbout),
    move: drawWith("Move", dragAbout),
    count: drawWith("Move", async (map) => {
      await map.click(10, 10);
      if (await control("Count").isVisible()) await control("Count").fill(pick(["3", "8", "9000"]));
      await map.click(100, 60);
    }),
    comment: retype((text) => `// ${Math.floor(1000 * random())}\n${text.replace(TYPO, "")}`),
    typo: retype((text) => (text.includes(TYPO) ? text.replace(TYPO, "") : text + TYPO)),
    undo: () => pressIfThere("Undo"),
    redo: () => pressIfThere("Redo"),
    copy: () => press("Copy"),
    async seed() {
      await tab("Watch");
      if (await control("Seed").isVisible()) await control("Seed").fill(String(Math.floor(100 * random())));
      await tab("Build");
    },
    async look() {
      await tab(pick(["Watch", "Command", "Script"]));
      await tab("Build");
    },
    reload: () => page.reload(),
    otherTab: turnToOtherTab,
    otherTabAgain: turnToOtherTab,
  };
}

/** Waits until the page is at rest with one battle, and gives its id and text. */
async function agreed() {
  let seen;
  async function isAgreed() {
    const { id, isLoading, tick, hash, problem, saved } = await glance();
    if (isLoading) return "still loading";
    const text = withoutFiles(saved);
    seen = { id, text };
    if (text.includes('"lake.map"') && text === saved) return "Save left out the map";
    if (text.includes(TYPO)) return problem.includes("Mend the text") || "no word of the typo";
    const wanted = await hashInNode(parseScenario(saved), tick).catch((error) => error.message);
    return hash === wanted || `Save wrote another battle than the one on show at tick ${tick}: ${wanted}, not ${hash}`;
  }
  await expect.poll(isAgreed, { ...patiently, interval: 200 }).toBe(true);
  return seen;
}

describeInChromium("a random user", () => {
  useBrowser();

  test.each(SEEDS)("of seed %d sees, keeps and saves one battle", { timeout: 30_000 * STEPS }, async (seed) => {
    const random = seededRandom(seed);
    await openToBuild(TEXT, { ...FRESH, viewport: { width: 760, height: 500 } }, lakeMap());
    const tabs = [page];
    const actions = actionsOf(random, async () => {
      tabs[1] ??= await secondTab();
      turnTo(tabs.find((other) => other !== page));
      await tab("Build");
      if (!seen.has(page)) await press("Restart");
    });
    /** What each tab last showed, and what the shelf should hold. */
    const seen = new Map([[page, await agreed()]]);
    let shelf = { [seen.get(page).id]: TEXT };
    const steps = [];
    onTestFailed(() => console.error(`The steps were: ${steps.join(", ")}`));

    while (steps.length < STEPS) {
      const name = Object.keys(actions)[Math.floor(random() * Object.keys(actions).length)];
      steps.push(name);
      await actions[name]();
      const before = name === "reload" ? undefined : seen.get(page);
      const isRight = async () => {
        const { id, text } = await agreed();
        // Only a tab that has seen the latest version may change it. Any other must go on as a copy.
        const mayWrite = before && (!(id in shelf) || (id === before.id && shelf[id] === before.text));
        const isIdle = before?.id === id && before.text === text;
        const wanted = mayWrite ? { ...shelf, [id]: text } : shelf;
        expect(await keptTexts()).toEqual(wanted);
        if (!isIdle) expect(wanted[id]).toBe(text);
        if (name === "copy") expect(id).not.toBe(before.id);
        seen.set(page, { id, text });
        shelf = wanted;
        return true;
      };
      await expect.poll(isRight, patiently).toBe(true);
    }
    expect(new Set(steps).size).toBeGreaterThan(5);
  });
});
