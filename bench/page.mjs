// The page's script time on the main thread, uploads aside, at a million tanks against ten thousand. It fails if the
// larger battle takes over twice as long a frame, or does with half of its tanks selected.
// After a build: node bench/page.mjs [SECONDS] [TANKS]
import { launchChromium, serve } from "../tests/support/chromium.js";
import { leaveOutDraws } from "./no-draws.mjs";

const MOST_RATIO = 2;
const WARM_TICKS = 20;
const [seconds = 10, largest = 1_000_000] = process.argv.slice(2).map(Number);

/** Runs in the page. */
function instrument() {
  const totals = { frames: 0, uploadMs: 0 };
  window.totals = totals;
  const gl = WebGLRenderingContext.prototype;
  for (const name of ["bufferData", "bufferSubData", "texImage2D", "texSubImage2D"]) {
    const upload = gl[name];
    gl[name] = function (...values) {
      const started = performance.now();
      upload.apply(this, values);
      totals.uploadMs += performance.now() - started;
    };
  }
  requestAnimationFrame(function count() {
    totals.frames++;
    requestAnimationFrame(count);
  });
}

async function measure(browser, origin, tanks, selects = false) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.addInitScript(leaveOutDraws);
  await page.addInitScript(instrument);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable");
  await page.goto(`${origin}/?scenario=clash&tanks=${tanks}`);
  const tick = 'Number(document.querySelector("[data-stat=tick]").dataset.value)';
  await page.waitForFunction(`${tick} >= ${WARM_TICKS}`, null, { timeout: 120_000, polling: 250 });
  if (selects) {
    await page.getByRole("tab", { name: "Command" }).click();
    await page.getByRole("button", { name: "Select all" }).click();
  }

  const read = async () => {
    const { metrics } = await devTools.send("Performance.getMetrics");
    const scriptMs = 1000 * metrics.find(({ name }) => name === "ScriptDuration").value;
    return { scriptMs, ...(await page.evaluate(`({ ...totals, ticks: ${tick} })`)) };
  };
  const before = await read();
  // Dragging keeps every frame a new picture, however slow the ticks are.
  await page.mouse.move(500, 350);
  await page.mouse.down({ button: "middle" });
  for (let move = 0, end = Date.now() + 1000 * seconds; Date.now() < end; move++) {
    await page.mouse.move(500 + 20 * Math.sin(move / 10), 350);
  }
  const after = await read();
  await page.close();

  const [frames, ticks, scriptMs, uploadMs] = ["frames", "ticks", "scriptMs", "uploadMs"].map(
    (name) => after[name] - before[name],
  );
  const perFrame = (milliseconds) => Number((milliseconds / frames).toFixed(3));
  return { tanks, selects, frames, ticks, scriptMs: perFrame(scriptMs - uploadMs), uploadMs: perFrame(uploadMs) };
}

const browser = await launchChromium();
const host = await serve("dist/page", { isolated: true });
try {
  const small = await measure(browser, host.origin, 10_000);
  const large = await measure(browser, host.origin, largest);
  const selected = await measure(browser, host.origin, largest, true);
  const ratio = Math.max(large.scriptMs, selected.scriptMs) / small.scriptMs;
  console.log(`Milliseconds a frame in Chromium ${browser.version()}, while panning over the whole of clash`);
  console.table([small, large, selected]);
  console.log(`Script time is ${ratio.toFixed(2)} times as long; the limit is ${MOST_RATIO}.`);
  process.exitCode = ratio <= MOST_RATIO ? 0 : 1;
} finally {
  await Promise.all([browser.close(), host.close()]);
}
