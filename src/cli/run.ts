import type { Command } from "commander";
import { MOST_THREADS } from "../engine/world.js";
import { createBattle } from "../index.js";
import { defaultEnd, limits } from "../scenario/index.js";
import { seedOption, tanksOption, wholeNumber } from "./options.js";
import { runWithProgress } from "./progress.js";
import { summarize, summaryJson, summaryText } from "./summary.js";
import { type Tweaks, withScenario } from "./with-scenario.js";

interface RunOptions extends Tweaks {
  ticks?: number;
  threads?: number;
  json?: boolean;
}

async function run(source: string, { ticks = limits.ticks, threads, json, ...tweaks }: RunOptions): Promise<void> {
  const summary = await withScenario(source, tweaks, async (scenario) => {
    const battle = await createBattle(scenario, { threads });
    try {
      const started = performance.now();
      runWithProgress(battle, Math.min(ticks, scenario.end?.ticks ?? defaultEnd.ticks));
      return summarize(battle, Math.round(performance.now() - started) / 1000);
    } finally {
      battle.dispose();
    }
  });
  console.log(json ? summaryJson(summary) : summaryText(summary));
}

export function addRun(program: Command): void {
  program
    .command("run")
    .description("fight a battle headless, and print how it ended")
    .argument("<scenario>", "a file, a URL or a built-in name")
    .option("--ticks <count>", "stop at this tick if the battle is still on", wholeNumber(0, limits.ticks))
    .addOption(seedOption())
    .addOption(tanksOption())
    .option("--threads <count>", "default: chosen from the cores and the battle's size", wholeNumber(1, MOST_THREADS))
    .option("--json", "print one JSON object and nothing else")
    .addHelpText("after", "\nExample:\n  enfilade run clash --tanks 100000 --ticks 600 --json")
    .action(run);
}
