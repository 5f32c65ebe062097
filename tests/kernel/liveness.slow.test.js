// What the rules promise over time, on random battles. LIVENESS_SEEDS=2000 tries more of them.
import { createBattle } from "enfilade";
import { expect, test } from "vitest";
import { randomFight, randomTraffic, stragglersOf } from "../support/random-traffic.js";

const seeds = Array.from({ length: Number(process.env.LIVENESS_SEEDS ?? 40) }, (_, index) => index + 1);
const patiently = { timeout: 10_000 * seeds.length };

test("with no enemy about, every goal is reached and every patrol keeps lapping", patiently, async () => {
  for (const seed of seeds) {
    const scenario = randomTraffic(seed, [20, 60, 200]);
    const battle = await createBattle(scenario, { threads: 1 });
    expect(stragglersOf(battle, scenario), `seed ${seed}`).toEqual([]);
    battle.dispose();
  }
});

test(
  "where an armed team advances and can reach the other, no battle runs out of time with tanks firing",
  patiently,
  async () => {
    for (const seed of seeds.flatMap((seed) => [seed, seed + seeds.length])) {
      const battle = await createBattle(randomFight(seed), { threads: 1 });
      battle.run(30_000);
      const before = battle.teams;
      battle.run();
      const gained = (total) => battle.teams.some((team, index) => team[total] > before[index][total]);
      expect(battle.outcome.reason === "time" && gained("shots") && !gained("hits"), `seed ${seed}`).toBe(false);
      battle.dispose();
    }
  },
);
