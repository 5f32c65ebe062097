import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

/** Runs a module in a Node of its own, and gives what it prints as JSON. */
function inNode(script) {
  const source = `import { createBattle } from "enfilade";
    const duel = (count) => ({ teams: ["a", "b"].map((name) => ({ name, groups: [{ count }] })) });
    ${script}`;
  const run = spawnSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", source], {
    encoding: "utf8",
    timeout: 280_000,
  });
  expect([run.status, run.stderr]).toEqual([0, ""]);
  return JSON.parse(run.stdout);
}

test("a helper thread that dies becomes an error, and the battle stays stopped", () => {
  const messages = inNode(`
    const started = new Promise((resolve) => process.once("worker", resolve));
    const battle = await createBattle(duel(2000), { threads: 2 });
    battle.step(3);
    const helper = await started;
    helper.ref();
    await helper.terminate();
    const messageOf = (use) => { try { use(); } catch (error) { return error.message; } };
    console.log(JSON.stringify([messageOf(() => battle.step()), messageOf(() => battle.hash())]));`);
  expect(messages).toEqual(Array(2).fill("The battle stopped in tick 4: a helper thread failed"));
});

test("a helper thread that cannot start becomes an error, and leaves no other running", () => {
  const messages = inNode(`
    const threads = process.getBuiltinModule("node:worker_threads");
    const { Worker } = threads;
    const everySecond = setInterval;
    const messages = [];
    for (const script of ["throw new Error('broken')", "process.exit()", null, "setInterval(() => {}, 1000)"]) {
      let made = 0;
      threads.Worker = function (source, options) {
        if (++made === 1) return new Worker(source, options);
        if (script === null) throw new Error("no more threads");
        return new Worker(script, options);
      };
      // The last never answers, so its seconds are hurried.
      if (messages.length === 3) globalThis.setInterval = (call) => everySecond(call, 1);
      messages.push(await createBattle(duel(10), { threads: 3 }).catch((error) => error.message));
    }
    console.log(JSON.stringify(messages));`);
  expect(messages).toEqual([
    "A helper thread could not start: broken",
    "A helper thread could not start: it ended",
    "no more threads",
    "A helper thread could not start: it gave no answer in 60 s",
  ]);
});

test("10,000 battles made and disposed leave memory flat, and so do forgotten ones", () => {
  const [early, disposed, forgotten] = inNode(`
    async function megabytesAfter(battles, isDisposed) {
      for (let made = 1; made <= battles; made++) {
        const battle = await createBattle(duel(10));
        battle.step(2);
        if (isDisposed) battle.dispose();
        if (made % 250 === 0) await new Promise((resolve) => setTimeout(resolve, 1, gc()));
      }
      return process.memoryUsage().rss / 2 ** 20;
    }
    console.log(JSON.stringify([await megabytesAfter(2000, true), await megabytesAfter(8000, true), await megabytesAfter(2000, false)]));`);
  // Each battle takes about a tenth of a megabyte.
  expect(disposed - early).toBeLessThan(25);
  expect(forgotten - disposed).toBeLessThan(90);
});

test("a battle that outgrows the memory stops with the reason", { timeout: 300_000 }, () => {
  const message = inNode(`
    const types = { default: { weapons: ["salvo"], sight: { angle: 360 }, barrel: { speed: 1e6, acceleration: 1e9 } } };
    const battle = await createBattle({ ...duel(7000), types, map: { size: [260, 260] }, weapons: { salvo: { lockRange: 512, reload: 100, damage: 1 } } });
    try { battle.step(); } catch (error) { console.log(JSON.stringify(error.message)); }`);
  expect(message).toMatch(/^The battle stopped in tick 1: Out of memory: the battle needs \d+ MB/);
});
