import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { decode } from "fast-png";
import { chromium } from "playwright-core";
import { preview } from "vite";
import { describe, test } from "vitest";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"];
const MAC_APPS = ["Chromium", "Google Chrome"].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);
const HOW_TO_GET_ONE =
  "Install Chromium (on Debian: apt-get install chromium), or set CHROMIUM_PATH to a Chromium or Chrome executable.";

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function findChromium() {
  const { CHROMIUM_PATH, PATH = "" } = process.env;
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return (CHROMIUM_PATH ? [CHROMIUM_PATH] : [...onPath, ...MAC_APPS]).find(isExecutable);
}

const executablePath = findChromium();

/** Like `describe`. With no browser it says what it leaves out, and under CI=true it fails. */
export function describeInChromium(name, tests) {
  if (executablePath) return describe(name, tests);
  const message = `No Chromium was found, so the tests of "${name}" were left out. ${HOW_TO_GET_ONE}`;
  if (process.env.CI === "true") {
    return test(name, () => {
      throw new Error(message);
    });
  }
  // Vitest hides the console of a file whose tests are all skipped.
  process.stderr.write(`${message}\n`);
  describe.skip(name, tests);
}

/** Headless, drawing in software, and with nothing that reaches for the network. */
export function launchChromium() {
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
  const quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
  return chromium.launch({ executablePath, args: [...args, ...quiet] });
}

/** A plain static host for a folder, on loopback. With `isolated`, its pages may use threads. */
export async function serve(folder, { isolated, headers }) {
  const isolation = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
  const server = await preview({
    configFile: false,
    logLevel: "silent",
    appType: "mpa",
    build: { outDir: folder },
    preview: { host: "127.0.0.1", port: 0, headers: { ...(isolated && isolation), ...headers } },
  });
  const { httpServer } = server;
  return { origin: `http://127.0.0.1:${httpServer.address().port}`, httpServer, close: () => server.close() };
}

/** What the screen shows of an element, as counts of pixels of each kind the middle of the red ones, and one of them. */
export async function look(page, selector) {
  const png = await page.screenshot({ clip: await page.locator(selector).boundingBox() });
  const { data, channels, width } = decode(png);
  const seen = { png, red: 0, blue: 0, water: 0, soil: 0, white: 0, redX: 0 };
  for (let start = 0; start < data.length; start += channels) {
    const [r, g, b] = [data[start], data[start + 1], data[start + 2]];
    if (r > 150 && r > 2 * g && r > 2 * b) {
      seen.red++;
      seen.redX += (start / channels) % width;
      seen.aRed ??= { x: (start / channels) % width, y: Math.floor(start / channels / width) };
    } else if (b > 150 && b > 2 * r) seen.blue++;
    else if (Math.min(r, g, b) > 170) seen.white++;
    else if (b > 45 && b < 120 && b > 2 * r) seen.water++;
    else if (r > 55 && r < 110 && r > 1.25 * g && g > b) seen.soil++;
  }
  return { ...seen, redX: seen.redX / seen.red };
}
