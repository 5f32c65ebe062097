import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { describeInChromium, serve } from "../support/chromium.js";
import {
  EMPTY,
  file,
  open,
  openFiles,
  origins,
  page,
  patiently,
  pausedAt,
  press,
  SMALL,
  save,
  stat,
  statOf,
  tab,
  useBrowser,
} from "../support/page.js";

describeInChromium("the built page", () => {
  useBrowser();

  test("gets threads on a host that sets no headers, and leaves the host's other pages alone", async () => {
    await open(`${SMALL}&until=30&threads=2`, { origin: origins.plain, serviceWorkers: "allow" });
    await expect.poll(() => stat("threads").catch(() => null), patiently).toBe("2");
    await pausedAt(30);
    await page.goto(`${origins.plain}/page/isolate.js`);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  });

  /** A host with no headers whose root has the page, and the way to change its files. */
  async function ownHost() {
    const folder = mkdtempSync(join(tmpdir(), "enfilade-host-"));
    cpSync("dist/page", join(folder, "page"), { recursive: true });
    const host = await serve(folder, { isolated: false });
    onTestFinished(() => host.close().then(() => rmSync(folder, { recursive: true })));
    return { origin: host.origin, put: (name, text) => writeFileSync(join(folder, "page", name), text) };
  }
  const workers = () =>
    page.evaluate(async () =>
      (await navigator.serviceWorker.getRegistrations()).map(({ active }) => active?.scriptURL),
    );

  test("its service worker leaves when something else is served at its address", async () => {
    const { origin, put } = await ownHost();
    await open(`${SMALL}&until=0&threads=2`, { origin, serviceWorkers: "allow" });
    await expect.poll(() => stat("threads").catch(() => null), patiently).toBe("2");
    put("index.html", "<!doctype html><title>Another</title>");
    await page.goto(`${origin}/page/`);
    expect([await page.title(), await page.evaluate("crossOriginIsolated"), await workers()]).toEqual([
      "Another",
      false,
      [],
    ]);
  });

  test("leaves a site's own service worker in place, and runs on one thread", async () => {
    const { origin, put } = await ownHost();
    put("own.js", "");
    put("own.html", '<script>navigator.serviceWorker.register("own.js")</script>');
    await open("", { origin, path: "own.html", serviceWorkers: "allow" });
    await expect.poll(workers, patiently).toEqual([`${origin}/page/own.js`]);
    await page.goto(`${origin}/page/?${SMALL}&until=0`);
    await pausedAt(0);
    expect([await stat("threads"), await workers()]).toEqual(["1", [`${origin}/page/own.js`]]);
  });

  test("works under the Content Security Policy that the manual gives", async () => {
    const [, policy] = /^Content-Security-Policy: (.*?)^```/ms.exec(readFileSync("docs/page.md", "utf8"));
    const host = await serve("dist", {
      isolated: false,
      headers: { "Content-Security-Policy": policy.replace(/\s+/g, " ").trim() },
    });
    onTestFinished(() => host.close());
    const before = () =>
      addEventListener("securitypolicyviolation", ({ blockedURI, violatedDirective }) =>
        reportError(new Error(`${violatedDirective} ${blockedURI}`)),
      );
    await open(`${EMPTY}&threads=2`, { origin: host.origin, before });
    await page.getByRole("alert").waitFor();
    await openFiles(file("strip.map", `type octile\nheight 9\nwidth 40\nmap\n${`${".".repeat(40)}\n`.repeat(9)}`));
    await statOf("tanks").toMatch(/[1-9]/);
    await tab("Script");
    await press("Swap in");
    await page.getByText("Swapped in").waitFor();
    await tab("Build");
    await press("Text");
    await page.getByLabel("Scenario text").waitFor();
    expect(String((await save("Scenario")).buffer)).toContain("base64");
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  });

  test("first loads at most 660 kB, compressed", async () => {
    await open(`${SMALL}&until=0`, { serviceWorkers: "block" });
    await pausedAt(0);
    const paths = await page.evaluate(() =>
      performance.getEntriesByType("resource").map(({ name }) => new URL(name).pathname),
    );
    const files = ["/page/index.html", ...paths.filter((path) => path.startsWith("/page/"))];
    expect(files.length).toBeGreaterThan(2);
    const bytes = files.reduce((sum, path) => sum + gzipSync(readFileSync(`dist${path}`)).length, 0);
    expect(bytes).toBeLessThan(660_000);
  });
});
