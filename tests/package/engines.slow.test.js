// The pinned hashes and trainings in engines other than Node's.
import { execFile } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, onTestFinished, test } from "vitest";
import pins from "../fixtures/hashes.json";
import trainings from "../fixtures/training.json";
import { describeInChromium, launchChromium, serve } from "../support/chromium.js";
import { firefox, javaScriptCore, resultInFirefox, testOn } from "../support/engines.js";

const hashes = Object.fromEntries(pins.map(({ scenario, hash }) => [scenario, { run: hash, forked: hash }]));
const expected = { hashes, trainings };

const folder = mkdtempSync(join(tmpdir(), "enfilade-engines-"));
afterAll(() => rmSync(folder, { recursive: true }));
copyFileSync(new URL("../../dist/index.js", import.meta.url), join(folder, "enfilade.js"));
copyFileSync(new URL("../support/pinned.js", import.meta.url), join(folder, "pinned.js"));

const program = (report, threads) => `
  import * as enfilade from "./enfilade.js";
  import { recordPinned, trainPinned } from "./pinned.js";
  recordPinned(enfilade, ${JSON.stringify(pins)}, ${threads})
    .then(async (hashes) => ({ hashes, trainings: await trainPinned(enfilade, ${threads}) }))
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
