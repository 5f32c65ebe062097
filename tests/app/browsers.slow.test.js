// The page in browsers other than Chromium.
import { appendFileSync, copyFileSync, cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { loadScenario, scaleScenario } from "../../dist/index.js";
import { serve } from "../support/chromium.js";
import { firefox, openInFirefox, openInWebKit, startScreen, testOn, webKit, withScreen } from "../support/engines.js";
import { hashInNode } from "../support/page.js";

vi.setConfig({ testTimeout: 120_000 });

async function servePageWithVisitor() {
  const folder = mkdtempSync(join(tmpdir(), "enfilade-visited-"));
  cpSync("dist/page", folder, { recursive: true });
  copyFileSync("tests/support/visitor.js", join(folder, "visitor.js"));
  appendFileSync(join(folder, "index.html"), '<script type="module" src="visitor.js"></script>');
  const host = await serve(folder, { isolated: true });
  onTestFinished(() => host.close().then(() => rmSync(folder, { recursive: true })));
  const told = new Promise((resolve) =>
    host.httpServer.prependListener("request", ({ url }) => {
      const seen = new URL(url, host.origin).searchParams.get("seen");
      if (seen) resolve(JSON.parse(seen));
    }),
  );
  return { origin: host.origin, told };
}

const visits = [
  { browser: firefox, openIn: openInFirefox, threads: 2 },
  { browser: webKit, openIn: openInWebKit, threads: 2 },
  { browser: webKit, openIn: openInWebKit, threads: 1 },
];

for (const { browser, openIn, threads } of visits) {
  const sharesMemory = threads > 1;
  testOn(
    withScreen(browser),
    `${browser.name} draws ${sharesMemory ? "on threads" : "without shared memory"}, keeps an edit, films, and gives a faulty line`,
    async () => {
      const { origin, told } = await servePageWithVisitor();
      // With this many tanks, the page would choose threads by itself.
      const address = `${origin}/?scenario=clash&tanks=4000&until=30${sharesMemory ? "&threads=2" : ""}`;
      openIn(address, await startScreen(), { sharesMemory });
      const seen = await told;
      expect(seen).toMatchObject({
        uncaught: [],
        hash: await hashInNode(scaleScenario(await loadScenario("clash"), 4000), 30),
        threads: String(threads),
        reloaded: seen.edited,
        width: "400",
        // An MP4's first box, or the reason.
        video: expect.stringMatching(/^ftyp$|^This browser cannot make a video/),
        fault: expect.stringContaining("3 | null.fire();"),
      });
      expect(Math.min(seen.colors.red, seen.colors.blue)).toBeGreaterThan(300);
    },
  );
}
