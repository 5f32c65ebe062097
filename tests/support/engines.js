// Finds and drives Firefox and JavaScriptCore.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";
import { test } from "vitest";

function find(setting, names, others) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return (process.env[setting] ? [process.env[setting]] : [...onPath, ...others]).find(existsSync);
}

export const firefox = {
  name: "Firefox",
  path: find("FIREFOX_PATH", ["firefox-esr", "firefox"], ["/Applications/Firefox.app/Contents/MacOS/firefox"]),
  howToGet: "Install it (on Debian: apt-get install firefox-esr), or set FIREFOX_PATH.",
};

export const javaScriptCore = {
  name: "JavaScriptCore",
  path: find("JSC_PATH", ["jsc"], ["/System/Library/Frameworks/JavaScriptCore.framework/Versions/A/Helpers/jsc"]),
  howToGet: "Install it (on Debian: apt-get install libjavascriptcoregtk-4.0-bin), or set JSC_PATH to its jsc.",
};

/** Like `test`. With the engine missing it says what it leaves out, and under CI=true it fails. */
export function testOn({ name, path, howToGet }, title, run) {
  if (path) return test(title, run);
  const message = `No ${name} was found, so the test "${title}" was left out. ${howToGet}`;
  if (process.env.CI === "true") {
    return test(title, () => {
      throw new Error(message);
    });
  }
  process.stderr.write(`${message}\n`);
  test.skip(title, run);
}

/** Headless, and with nothing that reaches for the network: no name resolves, and the tests go by address. */
export function launchFirefox() {
  const extraPrefsFirefox = { "network.dns.disabled": true, "network.connectivity-service.enabled": false };
  return puppeteer.launch({ browser: "firefox", executablePath: firefox.path, headless: true, extraPrefsFirefox });
}
