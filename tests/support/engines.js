// Finds and starts Firefox, WebKitGTK and JavaScriptCore.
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

export const webKit = {
  name: "WebKitGTK",
  path: find(
    "MINIBROWSER_PATH",
    [],
    ["x86_64", "aarch64"].map((cpu) => `/usr/lib/${cpu}-linux-gnu/webkit2gtk-4.1/MiniBrowser`),
  ),
  howToGet: "Install it (on Debian: sh .ci/engines.sh), or set MINIBROWSER_PATH.",
};

const xvfb = {
  name: "Xvfb",
  path: find("XVFB_PATH", ["Xvfb"], []),
  howToGet: "Install it (on Debian: sh .ci/engines.sh), or set XVFB_PATH.",
};

/** That browser, for a test that draws. Headless, neither has WebGL. */
export const withScreen = (browser) => (browser.path && !xvfb.path ? xvfb : browser);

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
  "browser.aboutwelcome.enabled": false,
  "browser.preonboarding.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
};

/** Runs a program until the test is over. */
function startFor(path, args, options) {
  const child = spawn(path, args, options);
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  return child;
}

/** Gives the name of a display of this test's own, which takes no connection from the network. */
export async function startScreen() {
  const args = ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x600x24"];
  const [number] = await once(startFor(xvfb.path, args, { stdio: ["ignore", "pipe", "ignore"] }).stdout, "data");
  return `:${String(number).trim()}`;
}

/** Starts a browser with a home of its own, and gives its output. */
function startBrowser(path, argsFor, settings) {
  const home = mkdtempSync(join(tmpdir(), "enfilade-browser-"));
  onTestFinished(() => rmSync(home, { recursive: true, maxRetries: 10 }));
  const env = { PATH: process.env.PATH, HOME: home, LIBGL_ALWAYS_SOFTWARE: "1", ...settings };
  return startFor(path, argsFor(home), { env, stdio: ["ignore", "pipe", "ignore"] }).stdout;
}

/**
 * With no display it is headless. No driver is used: while a WebDriver session is open, `new Worker` inside a worker
 * sometimes never returns.
 */
export function openInFirefox(address, display) {
  const argsFor = (profile) => {
    const settings = Object.entries(FIREFOX_SETTINGS).map(([name, value]) => `user_pref("${name}", ${value});\n`);
    writeFileSync(join(profile, "user.js"), settings.join(""));
    return [...(display ? [] : ["--headless"]), "--no-remote", "--profile", profile, address];
  };
  return startBrowser(firefox.path, argsFor, { DISPLAY: display });
}

/** Unlike Safari, WebKitGTK shares memory between threads only if it is told to. */
export function openInWebKit(address, display, { sharesMemory }) {
  return startBrowser(webKit.path, () => [address], {
    DISPLAY: display,
    ...(sharesMemory && { JSC_useSharedArrayBuffer: "1" }),
  });
}

/** Opens a page in headless Firefox, and gives the line that it dumps after "result: ". */
export async function resultInFirefox(address) {
  for await (const line of createInterface(openInFirefox(address))) {
    if (line.startsWith("result: ")) return line.slice("result: ".length);
  }
  throw new Error("Firefox ended with no result");
}
