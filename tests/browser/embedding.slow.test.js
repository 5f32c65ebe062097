import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "vite";
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { createBattle, recordBattle } from "../../dist/index.js";
import { describeInChromium, launchChromium, look, serve } from "../support/chromium.js";

const armies = (count, side) => ({
  map: { size: [side, side] },
  teams: ["red", "blue"].map((name) => ({ name, groups: [{ count }] })),
});

/** The JavaScript examples of a page of the manual. */
const examplesIn = (path) => [...readFileSync(path, "utf8").matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);

describeInChromium("enfilade/browser", () => {
  let browser, host, page, uncaught;

  beforeAll(async () => {
    browser = await launchChromium();
    host = await serve("dist", { isolated: true });
    page = await browser.newPage({ viewport: { width: 640, height: 480 } });
    page.on("pageerror", (error) => uncaught.push(error.message));
  });
  beforeEach(async () => {
    uncaught = [];
    // Any document on the host will do: the module is imported as it is, with no bundler.
    await page.goto(`${host.origin}/scenario.schema.json`);
    await page.evaluate(`import("/browser.js").then((module) => {
      document.body.innerHTML = '<canvas style="width: 400px; height: 400px"></canvas>';
      Object.assign(window, module, { canvas: document.querySelector("canvas") });
    })`);
  });
  afterEach(() => {
    expect(uncaught).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), host?.close()]));

  test("obeys commands as the library does, and refuses a bad one without dying", async () => {
    const scenario = armies(20, 80);
    const order = { type: "order", tanks: [0, 1, 2], behavior: "goal", goal: [70, 70] };
    const result = await page.evaluate(
      async ([scenario, order]) => {
        const battle = await startBattle(scenario, { paused: true });
        const refusal = await battle.command({ ...order, goal: [999, 0] }).catch((error) => error);
        await battle.command(order);
        await battle.step(90);
        return {
          isInputError: refusal instanceof InputError,
          hash: battle.status.hash,
          read: battle.read().events.count,
        };
      },
      [scenario, order],
    );
    const battle = await createBattle(scenario, { threads: 1, events: true });
    onTestFinished(() => battle.dispose());
    battle.command(order);
    battle.step(90);
    expect(battle.events.count).toBeGreaterThan(0);
    expect(result).toEqual({ isInputError: true, hash: battle.hash(), read: battle.events.count });
  });

  test("seeks to any tick from keyframes that stay within their budget, and forks on a command", async () => {
    const scenario = { ...armies(1000, 160), types: { default: { health: 1e6 } } };
    const result = await page.evaluate(async (scenario) => {
      // Room for two keyframes of this battle, and not for three, so that thinning is sure to leave fewer bytes.
      const budget = 150_000;
      const battle = await startBattle(scenario, { paused: true, threads: 1, historyBytes: budget });
      const hashes = new Map();
      const sizes = [0];
      // Keyframes go by the time spent, so this runs until some have been let go.
      while (sizes.at(-1) >= (sizes.at(-2) ?? 0)) {
        await battle.step(50);
        hashes.set(battle.status.tick, battle.status.hash);
        sizes.push(battle.status.bytes.history);
      }
      const last = battle.status.tick;
      const wrong = [];
      for (const tick of [last - 50, 50]) {
        // The second seek takes over from the first.
        await Promise.all([battle.seek(7), battle.seek(tick)]);
        if (battle.status.hash !== hashes.get(tick) || battle.read().frame.tick !== tick) wrong.push(tick);
      }
      const ends = [battle.status.timeline.lastTick - last];
      await battle.command({ type: "fire", tank: 0, weapon: "none" }).catch(() => {});
      ends.push(battle.status.timeline.lastTick - last);
      await battle.command({ type: "drive", tank: 0, throttle: 1, turn: 0 });
      return { wrong, ends, forkedAt: battle.status.timeline.lastTick, most: Math.max(...sizes), budget };
    }, scenario);
    expect(result).toMatchObject({ wrong: [], ends: [0, 0], forkedAt: 50 });
    expect(result.most).toBeGreaterThan(0);
    expect(result.most).toBeLessThanOrEqual(result.budget);
  });

  test("forgets the oldest ticks when commands alone outgrow the budget", async () => {
    const result = await page.evaluate(
      async (scenario) => {
        const battle = await startBattle(scenario, { paused: true, historyBytes: 20_000 });
        const order = { type: "order", tanks: [...Array(200).keys()], behavior: "wander" };
        for (let tick = 0; tick < 20; tick++) await Promise.all([battle.command(order), battle.step()]);
        const { hash, bytes } = battle.status;
        await battle.seek(0);
        const earliest = battle.status.tick;
        await battle.seek(20);
        const refusal = await battle.commands().catch((error) => error.message);
        return { earliest, isSame: battle.status.hash === hash, bytes: bytes.history, refusal };
      },
      armies(100, 80),
    );
    expect(result).toMatchObject({ isSame: true, refusal: expect.stringContaining("too many commands") });
    expect(result.earliest).toBeGreaterThan(0);
    expect(result.earliest).toBeLessThan(20);
    expect(result.bytes).toBeLessThanOrEqual(20_000);
  });

  test("returns to a recording at its next keyframe when the battle strays from it", async () => {
    const battle = await createBattle(armies(20, 80));
    onTestFinished(() => battle.dispose());
    // Leaving out the command makes the same break as a change of rules would.
    const parts = [];
    const recorder = recordBattle(battle, (part) => parts.push(part), { keyframeEvery: 100, hashEvery: 10 });
    battle.command({ type: "drive", tank: 0, throttle: 1, turn: 0 });
    const beforeCommand = parts.length;
    battle.step(150);
    recorder.finish();
    const result = await page.evaluate(
      async (bytes) => {
        const { promise, resolve } = Promise.withResolvers();
        const onStatus = ({ tick, hash }) => tick === 150 && hash && resolve();
        const battle = await startBattle(Uint8Array.from(bytes), { paused: true, speed: Infinity, onStatus });
        await battle.seek(50);
        const midway = battle.status.timeline.isApproximate;
        await Promise.all([battle.resume(), promise]);
        return [midway, battle.status.timeline.isApproximate, battle.status.hash];
      },
      [...Buffer.concat(parts.toSpliced(beforeCommand, 1))],
    );
    expect(result).toEqual([true, false, battle.hash()]);
  });

  test("is left exactly at its last good tick by a policy that throws, with the commands of the next still waiting", async () => {
    const scenario = armies(20, 80);
    const spawn = { type: "spawn", team: "red", group: { count: 5 } };
    const result = await page.evaluate(
      async ([scenario, spawn]) => {
        const battle = await startBattle(scenario, { paused: true });
        await battle.step(10);
        const { hash } = battle.status;
        await battle.command(spawn);
        await battle.setPolicy("red", "export default {\ndecide() { throw new Error('no') } }", { takesTeam: true });
        await battle.step(5);
        const { tick, fault } = battle.status;
        const isSame = battle.status.hash === hash;
        await battle.setPolicy("red", "export default { decide() {} }");
        await battle.step();
        return { tick, fault, isSame, alive: battle.status.teams[0].alive, after: battle.status.fault };
      },
      [scenario, spawn],
    );
    expect(result).toMatchObject({ tick: 10, fault: { policy: "red", line: 2 }, isSame: true, alive: 25, after: null });
  });

  test("never runs ahead of the clock", async () => {
    const milliseconds = await page.evaluate(
      async (scenario) => {
        const { promise, resolve } = Promise.withResolvers();
        const onStatus = ({ tick }) => tick === 61 && resolve();
        const battle = await startBattle(scenario, { paused: true, speed: 2, until: 61, onStatus });
        const started = performance.now();
        await Promise.all([battle.resume(), promise]);
        return performance.now() - started;
      },
      armies(20, 80),
    );
    expect(milliseconds).toBeGreaterThanOrEqual(499);
  });

  test("lets nothing pile up while nobody reads, as in a hidden tab, and counts the events that it lets go", async () => {
    const scenario = { ...armies(500, 100), types: { default: { health: 1e6, weapons: ["seeker"] } } };
    const result = await page.evaluate(async (scenario) => {
      let frames = 0;
      window.Worker = class extends Worker {
        constructor(...parameters) {
          super(...parameters);
          this.addEventListener("message", ({ data }) => data.update?.news && frames++);
        }
      };
      const { promise, resolve } = Promise.withResolvers();
      const battle = await startBattle(scenario, {
        speed: Infinity,
        until: 600,
        onStatus: (s) => s.paused && resolve(),
      });
      await promise;
      const { frame, events } = battle.read();
      return {
        frames,
        tick: frame.tick,
        kept: events.count,
        dropped: events.dropped,
        again: battle.read().events.count,
      };
    }, scenario);
    expect(result).toMatchObject({ frames: 2, tick: 600, again: 0 });
    expect(result.kept).toBeLessThanOrEqual(65_536);
    expect(result.dropped).toBeGreaterThan(0);
  });

  test("keeps to its budgets as WebGL counts them, and draws only what is near", async () => {
    const { far, close, still } = await page.evaluate(
      async (scenario) => {
        const gl = canvas.getContext("webgl");
        const instancing = gl.getExtension("ANGLE_instanced_arrays");
        let cost = {};
        const count = (owner, name, tally) => {
          const original = owner[name].bind(owner);
          owner[name] = (...values) => {
            tally(...values);
            return original(...values);
          };
        };
        const drew = (sprites) => Object.assign(cost, { calls: cost.calls + 1, sprites: cost.sprites + sprites });
        const sent = (data) => Object.assign(cost, { bytes: cost.bytes + (data.byteLength ?? 0) });
        count(gl, "drawArrays", (mode, _first, vertices) => drew(mode === gl.POINTS ? vertices : 0));
        count(instancing, "drawArraysInstancedANGLE", (_mode, _first, _vertices, instances) => drew(instances));
        count(gl, "bufferData", (_target, data) => sent(data));
        count(gl, "bufferSubData", (_target, _offset, data) => sent(data));

        const renderer = createRenderer(canvas);
        const battle = await startBattle(scenario, { paused: true });
        renderer.draw(battle.read());
        const measure = () => {
          cost = { calls: 0, sprites: 0, bytes: 0 };
          const picture = battle.read();
          renderer.draw(picture);
          return {
            ...cost,
            units: picture.frame.tanks.count + picture.frame.missiles.count,
            events: picture.events.count,
          };
        };
        await battle.step(3);
        const far = measure();
        renderer.camera.lookAt([400, 400], 12);
        return { far, close: measure(), still: measure() };
      },
      armies(15_000, 800),
    );
    expect(Math.max(far.calls, close.calls)).toBeLessThanOrEqual(20);
    expect(far.sprites).toBeGreaterThanOrEqual(30_000);
    expect(far.sprites).toBeLessThanOrEqual(far.units + far.events);
    expect(far.bytes).toBeLessThanOrEqual(24 * far.units);
    expect(close.bytes).toBeGreaterThan(0);
    expect(close.bytes).toBeLessThan(far.bytes / 8);
    expect(close.sprites).toBeLessThan(far.sprites / 8);
    expect(still.calls).toBe(0);
  });

  test("draws a tank where it is, finds it from the screen, and shows the ground that a blast scrapes, and as it was before", async () => {
    const red = { name: "red", groups: [{ at: [[20, 30]], behavior: "hold" }] };
    const scenario = {
      map: { size: [60, 60] },
      teams: [red, { name: "blue", buildings: [{ type: "silo", at: [50, 10], manual: true }] }],
    };
    const { screen, found, missed } = await page.evaluate(
      async (scenario) => {
        window.renderer = createRenderer(canvas);
        window.battle = await startBattle(scenario, { paused: true });
        renderer.draw(battle.read());
        const screen = renderer.camera.toScreen([20, 30]);
        return { screen, found: renderer.unitAt(screen), missed: renderer.unitAt([200, 380]) };
      },
      { ...scenario, types: { default: { weapons: [] } } },
    );
    expect(found).toEqual({ kind: "tank", id: 0, team: 0, at: [20, 30], health: 1 });
    expect(missed).toBeNull();
    const before = await look(page, "canvas");
    expect(Math.abs(before.redX - screen[0])).toBeLessThan(3);

    await page.evaluate(async () => {
      await battle.command({ type: "strike", building: 0, at: [45, 45] });
      // The frame with the blast is replaced before it is read.
      await battle.step(200);
      await battle.step(300);
      renderer.draw(battle.read());
    });
    const blastPixels = Math.PI * (8 * (await page.evaluate(() => renderer.camera.zoom))) ** 2;
    const scraped = (await look(page, "canvas")).soil - before.soil;
    expect(scraped / blastPixels).toBeCloseTo(1, 0);

    await page.evaluate(() => battle.seek(0).then(() => renderer.draw(battle.read())));
    expect((await look(page, "canvas")).png.equals(before.png)).toBe(true);
  });

  test("shows the same ground after a pan, which paints only strips, as when it is painted whole", async () => {
    await page.evaluate(
      async (scenario) => {
        window.renderer = createRenderer(canvas);
        window.picture = (await startBattle(scenario, { paused: true })).read();
        renderer.draw(picture);
        renderer.camera.lookAt([100, 100], 4);
        for (const [dx, dy] of [
          [0, 0],
          [150, -90],
          [-330, 20],
          [7, 260],
          [120, -140],
        ]) {
          renderer.camera.pan(dx, dy);
          renderer.draw(picture);
        }
      },
      { ...armies(1, 0), map: { generate: "city", size: [200, 200] } },
    );
    const panned = await look(page, "canvas");
    await page.evaluate(() => renderer.draw({ ...picture, scene: { ...picture.scene } }));
    expect((await look(page, "canvas")).png.equals(panned.png)).toBe(true);
  });

  test("draws a far fire as a quad where the GPU's points are too small, and needs no exact gl_FragCoord or varying", async () => {
    const sizes = await page.evaluate(
      async (scenario) => {
        const gl = canvas.getContext("webgl");
        const { getParameter, drawArrays, shaderSource } = gl;
        const sources = [];
        let points = 0;
        gl.getParameter = (name) =>
          name === gl.ALIASED_POINT_SIZE_RANGE ? Float32Array.of(1, 63) : getParameter.call(gl, name);
        gl.shaderSource = (shader, source) =>
          sources.push(source.replace(/\/\/.*/g, "")) && shaderSource.call(gl, shader, source);
        gl.drawArrays = (mode, first, count) => {
          points += mode === gl.POINTS ? count : 0;
          drawArrays.call(gl, mode, first, count);
        };
        const renderer = createRenderer(canvas);
        const picture = (await startBattle(scenario, { paused: true })).read();
        const [x, y, z, tick] = [[30], [30], [0], [0]];
        const pointsAt = (zoom) => {
          points = 0;
          renderer.camera.zoom = zoom;
          renderer.draw({ ...picture, events: { count: 1, kind: [EventKind.ruin], x, y, z, tick } });
          return points;
        };
        renderer.draw(picture);
        const tests = sources.join().match(/gl_FragCoord|health < 1\.0|state\.x == /g);
        return { small: pointsAt(3), large: pointsAt(6), tests };
      },
      { map: { size: [60, 60] }, teams: [{}] },
    );
    expect(sizes).toEqual({ small: 1, large: 0, tests: null });
  });

  test("leaves no worker behind, even when a start is called off", async () => {
    const names = await page.evaluate(
      async (scenario) => {
        const first = await startBattle(scenario, { threads: 2 });
        first.dispose();
        const calledOff = new AbortController();
        const second = startBattle(scenario, { signal: calledOff.signal });
        calledOff.abort();
        return Promise.all([first.pause(), second].map((refused) => refused.catch((error) => error.name)));
      },
      armies(20, 80),
    );
    expect(names).toEqual(["AbortError", "AbortError"]);
    await expect.poll(() => page.workers().length, { timeout: 10_000 }).toBe(0);
  });

  /** Runs it as a module, with the package's names resolved by an import map, and gives the named constants. */
  async function runExample(code, ...names) {
    const imports = { enfilade: "/index.js", "enfilade/browser": "/browser.js" };
    await page.addScriptTag({ type: "importmap", content: JSON.stringify({ imports }) });
    return page.evaluateHandle(
      `import(URL.createObjectURL(new Blob([${JSON.stringify(`${code}export { ${names} };`)}], { type: "text/javascript" })))`,
    );
  }

  test("the example in docs/embedding.md shows a running battle", async () => {
    const examples = examplesIn("docs/embedding.md");
    expect(examples).toHaveLength(1);
    const example = await runExample(examples[0], "battle");
    const tick = () => example.evaluate(({ battle }) => battle.status.tick);
    await expect.poll(tick, { timeout: 20_000 }).toBeGreaterThan(0);
    await example.evaluate(({ battle }) => battle.pause());
    const smallerArmy = () => look(page, "canvas").then(({ red, blue }) => Math.min(red, blue));
    await expect.poll(smallerArmy, { timeout: 20_000 }).toBeGreaterThan(1000);
  });

  test("the example in docs/page.md makes a link and reads it back", async () => {
    const examples = examplesIn("docs/page.md");
    expect(examples).toHaveLength(1);
    const example = await runExample(examples[0], "fragment", "tick", "commands");
    expect(await example.evaluate((names) => ({ ...names }))).toEqual({
      fragment: expect.stringMatching(/^#battle=/),
      tick: 600,
      commands: [],
    });
  });

  test("examples/embed shows a battle and orders tanks about", async () => {
    const outDir = mkdtempSync(join(tmpdir(), "enfilade-embed-"));
    onTestFinished(() => rmSync(outDir, { recursive: true }));
    const alias = { "enfilade/browser": resolve("dist/browser.js") };
    await build({ root: "examples/embed", logLevel: "error", resolve: { alias }, build: { outDir } });
    const site = await serve(outDir, { isolated: false });
    onTestFinished(() => site.close());

    await page.goto(site.origin);
    await expect.poll(() => page.textContent("output"), { timeout: 20_000 }).toBe("red: 60, blue: 40");
    const { redX } = await look(page, "canvas");
    await page.mouse.click(320, 230);
    await expect.poll(async () => (await look(page, "canvas")).redX, { timeout: 20_000 }).toBeGreaterThan(redX + 12);
  });
});
