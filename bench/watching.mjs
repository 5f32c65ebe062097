// What a tick costs while it is watched in Chromium, against the same tick in a worker that nobody watches. The two take
// turns, so a slow minute slows both.
// It fails above its limit. After a build: node bench/watching.mjs [THREADS] [NAME…]
import { launchChromium, serve } from "../tests/support/chromium.js";
import { leaveOutDraws } from "./no-draws.mjs";

const MOST_RATIO = 1.25;
const [threads = 2, ...named] = process.argv.slice(2);
const cases = {
  "clash-far": { name: "clash", tanks: 1_000_000, turns: 10, ticks: 80 },
  "war-far": { name: "war", tanks: 1_000_000, turns: 8, ticks: 50 },
  "melee-close": { name: "melee", tanks: 1_000_000, turns: 8, ticks: 50, zoom: 12 },
  "melee-small": { name: "melee", tanks: 200_000, turns: 10, ticks: 120 },
};

/** Runs in the page. */
async function measure({ name, tanks, turns, ticks, zoom, threads }) {
  const { createRenderer, loadScenario, scaleScenario, startBattle } = await import("/browser.js");
  const scenario = scaleScenario(await loadScenario(name), tanks);

  const script = `import { createBattle } from "${location.origin}/index.js";
    let battle;
    onmessage = async ({ data: { scenario, threads, from, to } }) => {
      battle ??= await createBattle(scenario, { threads });
      battle.step(from - battle.tick);
      const start = performance.now();
      battle.step(to - from);
      postMessage(performance.now() - start);
    };`;
  const unwatched = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), {
    type: "module",
  });
  const timeUnwatched = (from, to) =>
    new Promise((resolve) => {
      unwatched.onmessage = ({ data }) => resolve(data);
      unwatched.postMessage({ scenario, threads, from, to });
    });

  document.body.innerHTML = '<canvas style="width: 1600px; height: 900px"></canvas>';
  const renderer = createRenderer(document.querySelector("canvas"));
  let heard = [];
  const onStatus = ({ tick, paused }) => paused || heard.push({ tick, at: performance.now() });
  const battle = await startBattle(scenario, { threads, speed: Infinity, paused: true, onStatus });
  const totals = { watched: 0, unwatched: 0, ticks: 0 };
  // The first turn warms both up.
  for (let turn = 0; turn <= turns; turn++) {
    const start = battle.status.tick;
    heard = [];
    await battle.resume();
    while (battle.status.tick < start + ticks) {
      await new Promise(requestAnimationFrame);
      renderer.draw(battle.read());
      if (zoom) renderer.camera.zoom = zoom;
    }
    const [first, last] = [heard.find(({ tick }) => tick > start), heard.at(-1)];
    await battle.pause();
    const alone = await timeUnwatched(first.tick, last.tick);
    if (turn === 0) continue;
    totals.watched += last.at - first.at;
    totals.unwatched += alone;
    totals.ticks += last.tick - first.tick;
  }
  return totals;
}

const [browser, host] = await Promise.all([launchChromium(), serve("dist", { isolated: true })]);
for (const key of named.length > 0 ? named : Object.keys(cases)) {
  const page = await browser.newPage({ viewport: { width: 1620, height: 920 } });
  await page.addInitScript(leaveOutDraws);
  await page.goto(`${host.origin}/scenario.schema.json`);
  const { watched, unwatched, ticks } = await page.evaluate(measure, { ...cases[key], threads: Number(threads) });
  await page.close();
  const ratio = watched / unwatched;
  console.log(
    `${key}: ${ratio.toFixed(2)} times an unwatched tick of ${(unwatched / ticks).toFixed(1)} ms; the limit is ${MOST_RATIO}`,
  );
  if (ratio > MOST_RATIO) process.exitCode = 1;
}
await Promise.all([browser.close(), host.close()]);
