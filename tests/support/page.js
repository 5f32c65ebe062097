import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { createBattle } from "../../dist/index.js";
import { launchChromium, look, serve } from "./chromium.js";

export const SMALL = "scenario=clash&tanks=200";
/** The address is refused, so no battle is started that the test would only replace. */
export const EMPTY = "scenario=none";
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

export async function hashInNode(scenario, ticks) {
  const battle = await createBattle(scenario, { threads: 1 });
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
    await (page === shared ? page?.goto("about:blank") : page?.close());
    expect(uncaught).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), ...hosts.map((host) => host.close())]));
}

async function newPage(options) {
  const made = await browser.newPage({ viewport: { width: 900, height: 590 }, ...options });
  made.on("pageerror", (error) => uncaught.push(error.message));
  return made;
}

export async function open(query, { origin = origins.isolated, before, ...options } = {}) {
  shared ??= await newPage();
  page = before || Object.keys(options).length > 0 ? await newPage(options) : shared;
  uncaught = [];
  if (before) await page.addInitScript(before);
  await page.goto(`${origin}/page/?${query}`);
}

export const stat = (name) => page.getAttribute(`[data-stat=${name}]`, "data-value");
export const statOf = (name) => expect.poll(() => stat(name), patiently);
export const countOf = (name) => expect.poll(async () => Number(await stat(name)), patiently);
export const press = (name) => page.getByRole("button", { name, exact: true }).click();
export const alertText = () => page.getByRole("alert").textContent();
export const seek = (tick) => page.getByLabel("Timeline").fill(String(tick));
export const field = () => look(page, "#field");
export const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
export const openFiles = (...files) => page.setInputFiles("input[type=file]", files);
export const openScenario = (scenario) => openFiles(file("mine.json", JSON.stringify(scenario)));

/** Waits for the battle to pause at that tick, and gives its hash. */
export async function pausedAt(tick) {
  await expect.poll(async () => (await stat("hash")) !== "" && stat("tick"), patiently).toBe(String(tick));
  return stat("hash");
}

/** A script for `before`. */
export function withoutWebGl() {
  HTMLCanvasElement.prototype.getContext = () => null;
}
