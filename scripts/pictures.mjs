// Retakes the manual's pictures of the page, after a build: node scripts/pictures.mjs [NAME…]
import {
  benchPage,
  createBattle,
  EventKind,
  linkFragment,
  loadScenario,
  runBench,
  scaleScenario,
} from "../dist/index.js";
import { launchChromium, serve } from "../tests/support/chromium.js";

const browser = await launchChromium();
const host = await serve("dist/page", { isolated: true });
const viewport = { width: 1280, height: 760 };
const page = await browser.newPage({ viewport });
page.setDefaultTimeout(300_000);

/** Opens a scenario paused at a tick, and gives the way from its points to the page's. */
async function open(address, scenario) {
  await page.goto("about:blank");
  // Drawing in software would take most of the time that the battle needs to get there.
  await page.setViewportSize({ width: 120, height: 240 });
  await page.goto(`${host.origin}/${address}`);
  await page.waitForFunction('document.querySelector("[data-stat=hash]")?.dataset.value', null, { polling: 500 });
  await page.setViewportSize(viewport);
  // Nothing can be clicked until it has been drawn.
  for (let frame = 0; frame < 3; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
  const [across, down] = scenario.map.size;
  const { x, y, width, height } = await page.locator("#field").boundingBox();
  const zoom = 0.97 * Math.min(width / across, height / down);
  return (right, below) => [x + width / 2 + (right - across / 2) * zoom, y + height / 2 + (below - down / 2) * zoom];
}

async function zoomAt(point, times) {
  await page.mouse.move(...point);
  await page.mouse.wheel(0, -500 * Math.log(times));
}

/** The battle at the first tick at which `find` gives something, and that. */
async function fightUntil(scenario, find) {
  const battle = await createBattle(scenario, { events: true });
  while (!battle.outcome) {
    battle.step();
    const found = find(battle);
    if (found) return { tick: battle.tick, found };
  }
  throw new Error("The battle never comes to what the picture is to show.");
}

/** A living tank of the first team, and an enemy that a wall hides from it. */
function hiddenPair(battle) {
  if (battle.tick < 300 || battle.tick % 20 !== 0) return null;
  const { x, y, team, health } = battle.tanks;
  const living = [...x.keys()].filter((id) => health[id] > 0);
  for (const id of living.filter((id) => team[id] === 0)) {
    const isNear = (enemy) => team[enemy] === 1 && Math.hypot(x[enemy] - x[id], y[enemy] - y[id]) < 29;
    const isHidden = (enemy) => battle.inspectTank(id, enemy).sighting.verdict === "cell";
    const enemy = living.filter(isNear).find(isHidden);
    if (enemy !== undefined && battle.inspectTank(id).route.length > 1) return [id, enemy].map((id) => [x[id], y[id]]);
  }
  return null;
}

/** The status bar's times are those of drawing in software. */
async function aboveStatusBar() {
  const { y: height, width } = await page.locator("#statusbar").boundingBox();
  return { clip: { x: 0, y: 0, width, height } };
}

const pictures = {
  async war() {
    await open("?scenario=war&tanks=200000&until=900", scaleScenario(await loadScenario("war"), 200_000));
  },
  async front() {
    await open("?scenario=war&until=700", await loadScenario("war"));
    await page.getByRole("button", { name: "Follow the action" }).click();
    for (let frame = 0; frame < 25; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
  },
  async losses() {
    await open("?scenario=war&until=3600", await loadScenario("war"));
    await page.getByRole("button", { name: "Losses" }).click();
  },
  async "island-war"() {
    const scenario = await loadScenario("island-war");
    const isNukeBlast = ({ events, weapons }) =>
      events.kind.some((kind, row) => kind === EventKind.blast && weapons[events.weapon[row]] === "nuke");
    const { tick } = await fightUntil(scenario, isNukeBlast);
    await open(`?scenario=island-war&until=${tick + 25}`, scenario);
  },
  async inspector() {
    const scenario = scaleScenario(await loadScenario("siege"), 600);
    const { tick, found } = await fightUntil(scenario, hiddenPair);
    const at = await open(linkFragment(scenario, tick), scenario);
    await page.mouse.click(...at(...found[0]));
    await page.getByRole("button", { name: "Can it see…" }).click();
    await page.mouse.click(...at(...found[1]));
    await zoomAt(at(...found[0]), 2);
    await page.getByRole("button", { name: "Follow" }).click();
  },
  async train() {
    await open("?scenario=skirmish&until=0", { map: { size: [120, 80] } });
    await page.getByRole("tab", { name: "Train" }).click();
    await page.getByLabel("Steps").selectOption("500000");
    await page.getByRole("button", { name: "Train", exact: true }).click();
    await page.getByText("never trained on").waitFor();
    await page.waitForFunction('Math.abs(document.querySelector("[data-stat=tick]").dataset.value - 60) < 10');
  },

  async bench() {
    const workloads = ["melee", "clash", "siege", "flocks"];
    const report = await runBench({ workloads, tanks: [10_000], threads: [1, 2], limit: false, script: false });
    await page.setContent(benchPage([{ name: "mine", report }]));
    return { clip: await page.locator(".charts").first().boundingBox(), fullPage: true };
  },
  async stress() {
    await open("?scenario=siege&until=600", await loadScenario("siege"));
    await page.getByRole("tab", { name: "Stress" }).click();
    await page.getByText("Memory:").waitFor();
  },
  async build() {
    await open("?scenario=siege&until=0", await loadScenario("siege"));
    await page.getByRole("tab", { name: "Build" }).click();
    await page.getByLabel("Selected").selectOption({ index: 2 });
  },
};

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(pictures)) {
    const framing = await pictures[name]();
    await page.waitForTimeout(1500);
    await page.screenshot({ path: `docs/images/${name}.jpg`, quality: 80, ...(framing ?? (await aboveStatusBar())) });
  }
} finally {
  await Promise.all([browser.close(), host.close()]);
}
