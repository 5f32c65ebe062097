import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createEnvironment } from "../../dist/index.js";
import { describeInChromium, launchChromium, serve } from "../support/chromium.js";

/** Runs as it is in Node and in a browser. Gives a digest of every step's results, and how many episodes have ended. */
async function play(createEnvironment, task, threads) {
  const environment = await createEnvironment(task, { battles: 6, threads, actions: "discrete" });
  const actions = new Float32Array(environment.battles * environment.agents.length);
  const bytes = [];
  let episodes = 0;
  await environment.reset(1);
  for (let turn = 0; turn < 300; turn++) {
    const step = await environment.step(actions.map((_, row) => (row + (turn >> 4)) % environment.actionCount));
    const results = [step.observations, step.rewards, step.masks, step.terminated, step.truncated, step.active];
    bytes.push(...results.map((array) => array.slice()));
    for (const isDone of step.done) episodes += isDone;
  }
  environment.dispose();
  const digest = await crypto.subtle.digest("SHA-256", await new Blob(bytes).arrayBuffer());
  return { threads: environment.threads, episodes, digest: [...new Uint8Array(digest)] };
}

describeInChromium("the learning environment in a browser", () => {
  let browser;

  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** Gives what `play` gives, or the message of its error. */
  async function playInBrowser(place, task, threads) {
    const host = await serve("dist", { isolated: true });
    const page = await browser.newPage();
    onTestFinished(() => Promise.all([page.close(), host.close()]));
    await page.goto(`${host.origin}/scenario.schema.json`);
    const playing = `import("${host.origin}/index.js")
      .then(({ createEnvironment }) => (${play})(createEnvironment, "${task}", ${threads}))
      .catch(({ message }) => message)`;
    if (place === "page") return page.evaluate(playing);
    return page.evaluate((source) => {
      const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
      return new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      });
    }, `${playing}.then((result) => postMessage(result))`);
  }

  // The first draws a new map for each episode, and the second's missiles make helpers ask for room.
  test.each(["flag-v0", "swarm-v0"])("plays %s on three threads of a worker as Node does on one", async (task) => {
    const expected = await play(createEnvironment, task, 1);
    expect(expected.episodes).toBeGreaterThan(0);
    expect(await playInBrowser("worker", task, 3)).toEqual({ ...expected, threads: 3 });
  });

  test("plays on a page's own thread, which is refused helpers", async () => {
    expect(await playInBrowser("page", "kite-v0", 1)).toEqual(await play(createEnvironment, "kite-v0", 1));
    expect(await playInBrowser("page", "kite-v0", 2)).toMatch("run the battle in a worker");
  });
});
