// How `tactical` does against `advance` and against cheap tricks: node bench/tactical.mjs [seeds]
import { createBattle } from "enfilade";
import { tricks } from "./tricks.mjs";

const seeds = Number(process.argv[2] ?? 30);

/** Forty default tanks a side, which change ends with each seed. */
async function wins(policy, generate, seed) {
  const army = (isWest, behavior) => [
    { count: 40, area: [isWest ? 10 : 150, 30, 40, 100], heading: isWest ? 0 : 180, behavior },
  ];
  const teams = [
    { name: "red", groups: army(seed % 2, "tactical") },
    { name: "blue", groups: army(1 - (seed % 2), policy ? "policy" : "advance") },
  ];
  const battle = await createBattle(
    { seed, map: { generate, size: [200, 160] }, teams },
    { policies: policy ? { blue: policy } : {} },
  );
  battle.run();
  const { winner } = battle.outcome;
  battle.dispose();
  return winner === "red";
}

console.log("| Against | In the open | In a city |\n| --- | --: | --: |");
for (const [name, policy] of [["advance"], ...Object.entries(tricks)]) {
  const cells = [];
  for (const generate of [undefined, "city"]) {
    let won = 0;
    for (let seed = 1; seed <= seeds; seed++) won += await wins(policy, generate, seed);
    cells.push(`${Math.round((100 * won) / seeds)}%`);
  }
  console.log(`| \`${name}\` | ${cells.join(" | ")} |`);
}
