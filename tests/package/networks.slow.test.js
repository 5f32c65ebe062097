// The networks that ship, against the figures that the manual gives for them.
import { readdirSync, readFileSync } from "node:fs";
import { createBattle, createEnvironment, loadPolicy, loadScenario, RULES_VERSION, tasks } from "enfilade";
import { expect, test } from "vitest";
import { specOf } from "../../src/engine/networks/api.js";
import { start } from "../support/battles.js";

const manual = readFileSync("docs/tasks.md", "utf8").split("## Trained networks")[1];

test("there is one for each task", () => {
  expect(
    readdirSync("networks")
      .filter((name) => name.endsWith(".safetensors"))
      .sort(),
  ).toEqual(tasks.map(({ name }) => `${name}.safetensors`).sort());
});

test.each(tasks)("that of $name fits it, and wins about as often as the manual says", async ({ name, policy }) => {
  const network = await loadPolicy(`networks/${name}.safetensors`);
  expect(specOf(network)).toEqual((await createEnvironment(name, { actions: network.actions })).spec);
  expect(JSON.parse(network.notes.training).rules).toBe(RULES_VERSION);

  const [, percent] = new RegExp(`\\| \`${name}\` .*?\\| +([\\d.]+)% `).exec(manual);
  const [scenario, seeds] = [await loadScenario(name), name === "army-v0" ? 2 : 40];
  let wins = 0;
  for (let seed = 1; seed <= seeds; seed++) {
    const battle = await createBattle({ ...scenario, seed }, { threads: 1, policies: { [policy]: network } });
    battle.run();
    wins += battle.outcome.winner === "red";
    battle.dispose();
  }
  expect(Math.abs(wins / seeds - percent / 100)).toBeLessThan(0.2);
});

test("the trained army wins at ten times the size that it was trained at", async () => {
  const battle = await start(await loadScenario("trained-army"));
  battle.run(3000);
  expect(battle.outcome.winner).toBe("red");
  expect(battle.teams[0].alive).toBeGreaterThan(1000);
});
