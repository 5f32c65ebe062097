// Finds and drives Firefox and JavaScriptCore.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished, test } from "vitest";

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

/** No name resolves, so nothing reaches the network; the tests go by address. `dump` writes to standard output. */
const FIREFOX_SETTINGS = {
  "network.dns.disabled": true,
  "network.connectivity-service.enabled": false,
  "browser.dom.window.dump.enabled": true,
};

/**
 * Opens a page in headless Firefox, and gives the line that it dumps after "result: ". No driver is used: while a
 * WebDriver session is open, `new Worker` inside a worker sometimes never returns.
 */
export async function resultInFirefox(address) {
  const profile = mkdtempSync(join(tmpdir(), "enfilade-firefox-"));
  const settings = Object.entries(FIREFOX_SETTINGS).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, "user.js"), settings.join(""));
  const flags = ["--headless", "--no-remote", "--profile", profile];
  const browser = spawn(firefox.path, [...flags, address], { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(browser, "exit");
  onTestFinished(async () => {
    browser.kill();
    await exited;
    rmSync(profile, { recursive: true, maxRetries: 10 });
  });
  for await (const line of createInterface(browser.stdout)) {
    if (line.startsWith("result: ")) return line.slice("result: ".length);
  }
  throw new Error("Firefox ended with no result");
}
