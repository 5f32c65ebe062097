import { execFile } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as enfilade from "enfilade";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import versions from "../../src/engine/rules-versions.json";
import pins from "../fixtures/hashes.json";
import { describeInChromium, launchChromium, serve } from "../support/chromium.js";
import { firefox, javaScriptCore, resultInFirefox, testOn } from "../support/engines.js";
import { fingerprintOf } from "../support/fingerprint.js";
import { hashPinned, recordPinned } from "../support/pinned.js";

const REPIN = "If the rules were meant to change, run `npm run pin`";
const expected = Object.fromEntries(pins.map(({ scenario, hash }) => [scenario, { run: hash, forked: hash }]));

const folder = mkdtempSync(join(tmpdir(), "enfilade-engines-"));
afterAll(() => rmSync(folder, { recursive: true }));
copyFileSync(new URL("../../dist/index.js", import.meta.url), join(folder, "enfilade.js"));
copyFileSync(new URL("../support/pinned.js", import.meta.url), join(folder, "pinned.js"));

const program = (report, threads) => `
  import * as enfilade from "./enfilade.js";
  import { recordPinned } from "./pinned.js";
  recordPinned(enfilade, ${JSON.stringify(pins)}, ${threads})
    .catch((error) => String(error))
    .then((results) => ${report}(JSON.stringify(results)));`;

/** Serves a page that runs the pins in a worker, on two threads, and gives its address. */
async function servePins() {
  writeFileSync(join(folder, "worker.js"), program("postMessage", 2));
  writeFileSync(
    join(folder, "index.html"),
    `<!doctype html><script>
      const worker = new Worker("worker.js", { type: "module" });
      const result = new Promise((resolve) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => resolve(JSON.stringify(message ?? "The worker did not start"));
      });
      result.then((json) => window.dump?.("\\nresult: " + json + "\\n"));
    </script>`,
  );
  const server = await serve(folder, { isolated: true });
  onTestFinished(() => server.close());
  return `${server.origin}/index.html`;
}

describe("the pins", () => {
  test("cover every built-in scenario", () => {
    expect(pins.map(({ scenario }) => scenario)).toEqual(Object.keys(enfilade.builtInScenarios));
  });

  test("cannot change unless the rules version does", () => {
    expect(fingerprintOf(pins), `The pins are not those of this rules version. ${REPIN}`).toBe(versions.at(-1));
    expect(enfilade.RULES_VERSION).toBe(versions.length);
  });
});

describe("Node", () => {
  test("gives ten seeds ten battles, and each again when it is run alone", async () => {
    const scenario = enfilade.scaleScenario(await enfilade.loadScenario("melee"), 40);
    const endOf = (battle) => {
      battle.step(60);
      const end = String(battle.tanks.x);
      battle.dispose();
      return end;
    };
    const seeds = Array.from({ length: 10 }, (_, seed) => seed);
    const together = await Promise.all(seeds.map((seed) => enfilade.createBattle({ ...scenario, seed })));
    const ends = together.map(endOf);
    expect(new Set(ends).size).toBe(10);
    for (const seed of seeds.toReversed()) {
      expect(endOf(await enfilade.createBattle({ ...scenario, seed }))).toBe(ends[seed]);
    }
  });

  test.each(pins)("gives $scenario its pinned hash on 1, 3 and 4 threads", async (pin) => {
    for (const threads of [1, 3, 4]) expect(await hashPinned(enfilade, pin, threads), REPIN).toBe(pin.hash);
  });

  test("gives the pinned hashes on 2 threads while recording, and again from the recording", async () => {
    expect(await recordPinned(enfilade, pins, 2)).toEqual(expected);
  });
});

describeInChromium("Chromium's engine", () => {
  test("gives the pinned hashes", async () => {
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(await servePins());
    expect(JSON.parse(await page.evaluate("result"))).toEqual(expected);
  });
});

testOn(firefox, "Firefox gives the pinned hashes", async () => {
  expect(JSON.parse(await resultInFirefox(await servePins()))).toEqual(expected);
});

testOn(javaScriptCore, "JavaScriptCore gives the pinned hashes", async () => {
  copyFileSync(new URL("../support/jsc-shell.js", import.meta.url), join(folder, "shell.js"));
  writeFileSync(join(folder, "main.js"), `import "./shell.js";${program("print", 1)}`);
  const options = { cwd: folder, timeout: 100_000 };
  const { stdout } = await promisify(execFile)(javaScriptCore.path, ["-m", "main.js"], options);
  expect(JSON.parse(stdout)).toEqual(expected);
});
