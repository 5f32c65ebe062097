import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { createBattle, playRecording } from "../../dist/index.js";
import { describeInChromium, launchChromium, serve } from "../support/chromium.js";

/** Too many for every frame to have them all. */
const crowd = {
  map: { size: [1600, 800] },
  types: { default: { health: 10 } },
  teams: ["red", "blue"].map((name, side) => ({
    name,
    groups: [{ count: 24_000, area: [20 + 780 * side, 20, 780, 760], heading: 180 * side, behavior: "wander" }],
  })),
};

const few = { map: { size: [80, 80] }, teams: ["red", "blue"].map((name) => ({ name, groups: [{ count: 10 }] })) };

/** Runs in the page. */
function addHelpers() {
  /** Draws, and counts the pixels of each kind on the canvas. */
  window.colorsOf = (picture) => {
    renderer.draw({ ...picture, frame: { ...picture.frame } });
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    context.drawImage(canvas, 0, 0);
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    const seen = { red: 0, blue: 0 };
    for (let at = 0; at < data.length; at += 4) {
      if (data[at] > 100 && data[at] > 1.7 * data[at + 2]) seen.red++;
      else if (data[at + 2] > 100 && data[at + 2] > 1.7 * data[at]) seen.blue++;
    }
    return seen;
  };
  /** The manual's loop, until a picture passes the test. */
  window.drawUntil = async (isThere) => {
    for (;;) {
      await new Promise(requestAnimationFrame);
      const picture = battle.read();
      renderer.draw(picture);
      if (isThere(picture)) return picture;
    }
  };
}

describeInChromium("a live battle", () => {
  let browser, host, page, uncaught;

  beforeAll(async () => {
    browser = await launchChromium();
    host = await serve("dist", { isolated: true });
    page = await browser.newPage({ viewport: { width: 400, height: 240 } });
    page.on("pageerror", (error) => uncaught.push(error.message));
  });
  beforeEach(async () => {
    uncaught = [];
    await page.goto(`${host.origin}/scenario.schema.json`);
    await page.evaluate(`import("/browser.js").then((module) => {
      document.body.innerHTML = '<canvas style="width: 320px; height: 160px"></canvas>';
      Object.assign(window, module, { canvas: document.querySelector("canvas") });
    })`);
    await page.evaluate(addHelpers);
  });
  afterEach(() => {
    expect(uncaught).toEqual([]);
  });
  afterAll(() => Promise.all([browser?.close(), host?.close()]));

  test("uses the memory of old densities again, while events last and an old picture is still drawn", async () => {
    const seen = await page.evaluate(async (scenario) => {
      window.renderer = createRenderer(canvas);
      window.battle = await startBattle(scenario, { speed: 0.5, until: 90 });
      const [pictures, inked] = [[], []];
      await drawUntil((picture) => {
        pictures.push(picture);
        if (picture.frame.density) inked.push(picture.frame.density.color.some(Boolean));
        return picture.frame.tick === 90;
      });
      const old = pictures.find(({ frame }) => frame.density && frame.tick > 5);
      const events = pictures.flatMap(({ events }) =>
        Array.from(events.kind, (kind, index) => [events.tick[index], kind, events.missile[index]].join()),
      );
      return { events, inked, left: old.frame.density.color.length, colors: colorsOf(old) };
    }, crowd);
    const battle = await createBattle(crowd, { events: true });
    onTestFinished(() => battle.dispose());
    battle.step(90);
    const { kind, tick, missile } = battle.events;
    expect(kind.length).toBeGreaterThan(50);
    expect(seen.events.sort()).toEqual(
      Array.from(kind, (kind, index) => [tick[index], kind, missile[index]].join()).sort(),
    );
    expect(new Set(seen.inked)).toEqual(new Set([true]));
    expect(seen.left).toBe(0);
    expect(Math.min(seen.colors.red, seen.colors.blue)).toBeGreaterThan(1000);
  });

  test("samples the swarms only while they are asked for, and gives the library's figures", async () => {
    const seen = await page.evaluate(async (scenario) => {
      const battle = await startBattle(scenario, { paused: true });
      await battle.step(20);
      await battle.swarms("milling");
      await battle.step(10);
      await battle.swarms(null);
      await battle.step(20);
      return { radius: await battle.swarms("radius"), clusters: await battle.swarms({ clusters: 15 }) };
    }, few);
    const battle = await createBattle(few);
    onTestFinished(() => battle.dispose());
    const radiusAt = (tick) => {
      battle.step(tick - battle.tick);
      return battle.swarms[1].radius;
    };
    expect(seen.radius.ticks).toEqual([25, 30, 49, 50]);
    expect(seen.radius.values[1]).toEqual([radiusAt(25), radiusAt(30), null, radiusAt(50)]);
    expect(seen.clusters).toEqual({ ticks: [50], values: battle.swarms.map((swarm) => [swarm.clusters(15)]) });
  });

  test("sends only what is in view, yet finds any tank, shows no hole after a jump, and fights the same", async () => {
    const seen = await page.evaluate(async (scenario) => {
      window.renderer = createRenderer(canvas);
      window.battle = await startBattle(scenario, { threads: 2 });
      const { camera } = renderer;
      const far = await drawUntil(({ frame }) => frame.tick > 3 && frame.tanks.count === 0);
      const fromAfar = { ...colorsOf(far), inBox: renderer.tanksIn([0, 0], [320, 160]).map(({ length }) => length) };
      const found = findUnit(far, { kind: "tank", id: 47_000 });
      const picked = renderer.unitAt(camera.toScreen(found.at)).id;

      // Each jump is drawn at once, from a frame that was made for the view before.
      camera.lookAt([300, 400], 8);
      const jumpedIn = colorsOf(far);
      const close = await drawUntil((picture) => {
        findUnit(picture, found);
        return picture.frame.tanks.count > 1 && picture.frame.tanks.count < 2000;
      });
      camera.lookAt([1300, 400], 8);
      const panned = colorsOf(close);
      camera.fit();
      const jumpedOut = colorsOf(close);
      await battle.pause();
      const { tick, hash } = battle.status;
      const still = battle.read().frame.tanks.count;
      return {
        fromAfar,
        picked,
        jumpedIn,
        panned,
        jumpedOut,
        tracks: close.frame.tanks.id.includes(47_000),
        tick,
        hash,
        still,
      };
    }, crowd);
    for (const { red, blue } of [seen.fromAfar, seen.jumpedOut]) expect(Math.min(red, blue)).toBeGreaterThan(10_000);
    expect(Math.min(...seen.fromAfar.inBox)).toBeGreaterThan(23_000);
    expect(Math.min(seen.jumpedIn.red, seen.panned.blue)).toBeGreaterThan(1000);
    const battle = await createBattle(crowd, { threads: 1 });
    onTestFinished(() => battle.dispose());
    battle.step(seen.tick);
    expect(seen).toMatchObject({ picked: 47_000, tracks: true, still: 48_000, hash: battle.hash() });
  });

  test("goes straight to the present when it is read again after a while", async () => {
    const behind = await page.evaluate(
      async (scenario) => {
        let onTick = () => {};
        const battle = await startBattle(scenario, { speed: 4, onStatus: ({ tick }) => onTick(tick) });
        const reaching = (tick) =>
          new Promise((resolve) => {
            onTick = (now) => now >= tick && resolve();
          });
        battle.read();
        await reaching(400);
        const { tick } = battle.status;
        // The first read makes room for a frame, and the status comes with it.
        while (battle.read().frame.tick < tick) await reaching(battle.status.tick);
        return battle.status.tick - battle.read().frame.tick;
      },
      { ...few, types: { default: { weapons: [] } } },
    );
    expect(behind).toBe(0);
  });

  test("shows the losses where they fell, also after a seek, and says how far a save has come", async () => {
    const victims = { count: 150, area: [130, 10, 60, 60], type: "dummy", behavior: "hold" };
    const scenario = {
      map: { size: [200, 100] },
      types: { dummy: { health: 1, weapons: [] } },
      teams: [
        { name: "red", groups: [{ count: 300, area: [5, 5, 100, 90] }] },
        { name: "blue", groups: [victims] },
      ],
    };
    const seen = await page.evaluate(async (scenario) => {
      window.renderer = Object.assign(createRenderer(canvas), { showsLosses: true });
      const battle = await startBattle(scenario, { paused: true });
      const lossesAt = (tick) => battle.seek(tick).then(() => colorsOf(battle.read()));
      await battle.step(1500);
      const shares = [];
      await battle.save("snapshot", (share) => shares.push(share));
      return { first: await lossesAt(0), last: await lossesAt(1500), shares };
    }, scenario);
    expect(seen.first).toEqual({ red: 0, blue: 0 });
    expect(seen.last.blue).toBeGreaterThan(3000);
    expect(seen.last.red).toBeLessThan(seen.last.blue / 20);
    expect(seen.shares.length).toBeGreaterThan(5);
    expect(seen.shares).toEqual(seen.shares.toSorted());
  });

  test("is paused at its last good tick, with its orders and timeline, by a policy that hangs as it decides or loads", async () => {
    const seen = await page.evaluate(async (scenario) => {
      const deaths = [];
      const battle = await startBattle(scenario, { paused: true, onError: (error) => deaths.push(error.message) });
      const policy = (body) => `export default { decide({ tick, orders }) { orders.turn.fill(1); ${body} } }`;
      await battle.command({ type: "order", tanks: [10, 11], behavior: "goal", goal: [5, 5] });
      await battle.setPolicy("red", policy("while (tick === 30);"), { takesTeam: true });
      await battle.step(12);
      const early = battle.status.hash;
      await battle.step(18);
      const good = battle.status.hash;
      // The command is asked for while the worker hangs, and waits for the next tick.
      await Promise.all([battle.step(50), battle.command({ type: "spawn", team: "blue", group: { count: 5 } })]);
      const stand = ({ tick, paused, hash, fault }) => ({ tick, paused, isGood: hash === good, fault: fault?.message });
      const deciding = stand(battle.status);

      const refusal = await battle.setPolicy("red", "for (;;);").catch((error) => `${error.name}: ${error.message}`);
      const loading = stand(battle.status);
      await battle.seek(12);
      const isPastKept = battle.status.hash === early && battle.read().frame.tick === 12;
      await battle.seek(30);
      await battle.setPolicy("red", policy(""));
      await battle.step(10);
      const { tick, hash, fault, teams } = battle.status;
      const recording = [...new Uint8Array(await (await battle.save("recording")).arrayBuffer())];
      const mended = { tick, fault, hasSpawned: teams[1].alive > 10, lines: (await battle.strengths()).ticks.length };
      return { deaths, deciding, refusal, loading, isPastKept, mended, hash, recording };
    }, few);
    expect(seen).toMatchObject({
      deaths: [],
      deciding: {
        tick: 30,
        paused: true,
        isGood: true,
        fault: expect.stringMatching(/"red" failed at tick 30: it gave no/),
      },
      refusal: expect.stringMatching(/^InputError: .*"red" failed while loading/),
      loading: { tick: 30, paused: true, isGood: true },
      isPastKept: true,
      mended: { tick: 40, fault: null, hasSpawned: true, lines: 9 },
    });
    const playback = await playRecording(Uint8Array.from(seen.recording));
    onTestFinished(() => playback.dispose());
    await playback.play();
    expect([playback.battle.hash(), playback.mismatch]).toEqual([seen.hash, null]);
    await expect.poll(() => page.workers().length, { timeout: 20_000 }).toBe(1);
  });
});
