import { readFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, expect, onTestFinished } from "vitest";
import { createBattle, linkFragment, parseScenario, readLinkFragment } from "../../dist/index.js";
import { launchChromium, look, serve } from "./chromium.js";

export const SMALL = "scenario=clash&tanks=200";
/** The address is refused, so no battle is started that the test would only replace. */
export const EMPTY = "scenario=none";
/** Options for a page with a browser's storage to itself. */
export const FRESH = { serviceWorkers: "block" };
export const PHONE = { hasTouch: true, isMobile: true, viewport: { width: 375, height: 667 } };
export const patiently = { timeout: 20_000 };

/** A red tank to play, and a blue one that only stands there. */
export const range = {
  map: { size: [120, 80] },
  types: { player: { weapons: ["shell", "seeker", "salvo"] }, dummy: { weapons: [] } },
  teams: [
    { name: "red", groups: [{ type: "player", at: [[40, 40]], heading: 0, behavior: "manual" }] },
    { name: "blue", groups: [{ type: "dummy", at: [[75, 30]], behavior: "hold" }] },
  ],
};

export async function hashInNode(scenario, ticks, policies = {}) {
  const battle = await createBattle(scenario, { threads: 1, policies });
  battle.run(ticks);
  const hash = battle.hash();
  battle.dispose();
  return hash;
}

/** The page under test, and the origins of hosts with and without cross-origin isolation. */
export let page;
export const origins = {};

let browser;
/** A new page costs more than most tests, so those that need no settings of their own share one. */
let shared;
let uncaught = [];

/** One browser serves all the tests of a file, and an uncaught error on the page fails the test. */
export function useBrowser() {
  let hosts = [];
  beforeAll(async () => {
    browser = await launchChromium();
    // The page is at /page/ on these hosts, so every test also shows that it works from a sub-path.
    hosts = await Promise.all([true, false].map((isolated) => serve("dist", { isolated })));
    [origins.isolated, origins.plain] = hosts.map(({ origin }) => origin);
  });
  afterEach(async () => {
    await (page === shared ? page?.goto("about:blank") : page?.context().close());
    expect(uncaught).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), ...hosts.map((host) => host.close())]));
}

async function newPage(options) {
  const made = await browser.newPage({ viewport: { width: 900, height: 590 }, ...options });
  made.on("pageerror", (error) => uncaught.push(error.message));
  return made;
}

export async function open(query, { origin = origins.isolated, path = "", before, ...options } = {}) {
  shared ??= await newPage();
  page = before || Object.keys(options).length > 0 ? await newPage(options) : shared;
  uncaught = [];
  if (before) await page.addInitScript(before);
  await page.goto(`${origin}/page/${path}?${query}`);
}

/** Opens the page's address in another tab of the same browser. */
export async function secondTab() {
  const [other] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void window.open(location.href))]);
  other.on("pageerror", (error) => uncaught.push(error.message));
  return other;
}

/** Has all that follows act on that tab. */
export function turnTo(other) {
  page = other;
}

export const stat = (name) => page.getAttribute(`[data-stat=${name}]`, "data-value");
export const statOf = (name) => expect.poll(() => stat(name), patiently);
export const countOf = (name) => expect.poll(async () => Number(await stat(name)), patiently);
export const press = (name) => page.getByRole("button", { name, exact: true }).click();
export const tab = (name) => page.getByRole("tab", { name }).click();
export const control = (label) => page.getByLabel(label, { exact: true });
export const textOf = (selector) => expect.poll(() => page.locator(selector).innerText(), patiently);
export const alertText = () => page.getByRole("alert").first().textContent();
export const alertCount = () => page.getByRole("alert").count();
export const seek = (tick) => control("Timeline").fill(String(tick));
export const field = () => look(page, "#field");
export const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
export const openFiles = (...files) => page.setInputFiles("input[type=file]", files);
export const openScenario = (scenario) => openFiles(file("mine.json", JSON.stringify(scenario)));

/** Waits for the battle to pause at that tick, and gives its hash. */
export async function pausedAt(tick) {
  await expect.poll(async () => (await stat("hash")) !== "" && stat("tick"), patiently).toBe(String(tick));
  return stat("hash");
}

/** Opens a battle, paused at its first tick. */
export async function openPaused(scenario, options) {
  await open(linkFragment(scenario, 0), options);
  await pausedAt(0);
}

/** Opens a battle with a `manual` tank, and waits until that is being driven. */
export async function openDriving(scenario, options) {
  await openPaused(scenario, options);
  await press("Restart");
  await page.locator(".hud").waitFor();
}

export async function pause() {
  await press("Pause");
  await statOf("hash").not.toBe("");
  return Number(await stat("tick"));
}

/** Lets a running battle pass that tick, pauses it, and gives the tick and hash at which it stands. */
export async function pauseAfter(tick) {
  await countOf("tick").toBeGreaterThan(tick);
  return [await pause(), await stat("hash")];
}

/** Goes back along the timeline and forward again, and gives the hash at the end. */
export async function replayed(from, to) {
  await seek(from);
  await pausedAt(from);
  await seek(to);
  return pausedAt(to);
}

export const nextFrame = () =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** From a point of a map of that size to one of the page, while the whole map is in view. */
export async function mapOf([across, down]) {
  await nextFrame();
  const { x, y, width, height } = await page.locator("#field").boundingBox();
  const zoom = 0.97 * Math.min(width / across, height / down);
  const at = (right, below) => [
    x + width / 2 + (right - across / 2) * zoom,
    y + height / 2 + (below - down / 2) * zoom,
  ];
  return {
    at,
    click: (right, below, options) => page.mouse.click(...at(right, below), options),
    async drag(from, to) {
      await page.mouse.move(...at(...from));
      await page.mouse.down();
      await page.mouse.move(...at(...to), { steps: 2 });
      await page.mouse.up();
    },
  };
}

/** Gives the function that puts fingers on the screen, moves them and lifts them. */
export async function fingers() {
  const screen = await page.context().newCDPSession(page);
  return (type, ...touchPoints) => screen.send("Input.dispatchTouchEvent", { type, touchPoints });
}

/** Replaces all of an editor's text. */
export async function write(label, text) {
  await control(label).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function enter(label, value) {
  await control(label).filter({ visible: true }).fill(String(value));
  await page.keyboard.press("Enter");
}

export async function downloaded(action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return file(download.suggestedFilename(), readFileSync(await download.path()));
}

export async function save(name) {
  await press("Save…");
  return downloaded(() => page.getByRole("menuitem", { name, exact: true }).click());
}

export const savedText = async () => String((await save("Scenario")).buffer);

export async function linkAddress() {
  await press("Link");
  await control("Link to this battle").waitFor();
  const address = await control("Link to this battle").inputValue();
  await page.locator(".link").getByLabel("Close").click();
  return address;
}

export const link = async () => readLinkFragment(new URL(await linkAddress()).hash);
export const commandsOf = async (type) =>
  (await link()).commands.flatMap(([, given]) => given).filter((command) => command.type === type);

export const picked = () =>
  expect.poll(() => control("Scenario").evaluate((menu) => menu.selectedOptions[0].text), patiently);

export async function openText() {
  await tab("Build");
  await press("Text");
}

/** Opens that text as a battle of the user's own, in the Build tab. */
export async function openToBuild(text, options = {}, ...others) {
  await open(EMPTY, options);
  await tab("Build");
  await openFiles(file("field.json", text), ...others);
  await statOf("hash").toMatch(/\w/);
}

/** The draft, once the battle on show is the one that it describes. */
export async function built() {
  let scenario;
  const isShown = async () => {
    scenario = parseScenario(await savedText());
    return (await hashInNode(scenario, 0).catch(() => null)) === (await stat("hash"));
  };
  await expect.poll(isShown, patiently).toBe(true);
  return scenario;
}

/** What one of the page's databases holds, by key. */
export const stored = (kind) =>
  page.evaluate(async (name) => {
    if (!(await indexedDB.databases()).some((database) => database.name === name)) return {};
    const answer = (request) => new Promise((done) => request.addEventListener("success", () => done(request.result)));
    const database = await answer(indexedDB.open(name));
    const store = database.transaction("items").objectStore("items");
    const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(answer));
    database.close();
    return Object.fromEntries(keys.map((key, index) => [key, values[index]]));
  }, `enfilade-${kind}`);

/** A Moving AI map of open ground, with one cell of water. */
export const lakeMap = (columns = 60, rows = 40) =>
  file(
    "lake.map",
    `type octile\nheight ${rows}\nwidth ${columns}\nmap\nW${`${".".repeat(columns)}\n`.repeat(rows).slice(1)}`,
  );

export function disposed(battle) {
  onTestFinished(() => battle.dispose());
  return battle;
}

/** A script for `before`. */
export function withoutWebGl() {
  HTMLCanvasElement.prototype.getContext = () => null;
}
