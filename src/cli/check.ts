import type { Command } from "commander";
import { createBattle } from "../index.js";
import { counted, printable } from "../input/index.js";
import type { Scenario } from "../scenario/index.js";
import { scenarioHelp, seedOption, tanksOption } from "./options.js";
import { type Tweaks, warnOfSeparation, withScenario } from "./with-scenario.js";

/** Sets the battle up for real, since only placing the tanks shows whether they fit. */
async function describeSetUp(scenario: Scenario): Promise<string> {
  const battle = await createBattle(scenario, { threads: 1, holdOrders: true });
  try {
    warnOfSeparation(battle);
    const { teams } = battle;
    const total = (what: "alive" | "buildings") => teams.reduce((sum, team) => sum + team[what], 0);
    const { columns, rows, cellSize } = battle.scene().ground;
    const forces = `${counted(total("alive"), "tank")} and ${counted(total("buildings"), "building")}`;
    return `${counted(teams.length, "team")}, ${forces} on a map of ${columns * cellSize} × ${rows * cellSize}`;
  } finally {
    battle.dispose();
  }
}

export function addCheck(program: Command): void {
  program
    .command("check")
    .description("report all the problems in a scenario and its map")
    .argument("<scenario>", "a file, a URL or a built-in name")
    .addOption(seedOption())
    .addOption(tanksOption())
    .addHelpText("after", scenarioHelp)
    .addHelpText("after", "\nExamples:\n  enfilade check siege --tanks 500\n  enfilade check my.json")
    .action(async (source: string, tweaks: Tweaks) => {
      console.log(`${printable(source)} is valid: ${await withScenario(source, tweaks, describeSetUp)}`);
    });
}
