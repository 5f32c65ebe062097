import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

/** Runs a module in a Node of its own, and gives what it prints as JSON. */
function inNode(script) {
  const source = `import { createBattle } from "enfilade";
    const duel = (count) => ({ teams: ["a", "b"].map((name) => ({ name, groups: [{ count }] })) });
    ${script}`;
  const run = spawnSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", source], {
    encoding: "utf8",
    timeout: 100_000,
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

test("a battle that outgrows the memory stops with the reason", () => {
  const message = inNode(`
    const types = { default: { weapons: ["salvo"], sight: { angle: 360 }, barrel: { speed: 1e6, acceleration: 1e9 } } };
    const battle = await createBattle({ ...duel(7000), types, map: { size: [260, 260] }, weapons: { salvo: { lockRange: 512, reload: 100 } } });
    try { battle.step(); } catch (error) { console.log(JSON.stringify(error.message)); }`);
  expect(message).toMatch(/^The battle stopped in tick 1: Out of memory: the battle needs \d+ MB/);
});
