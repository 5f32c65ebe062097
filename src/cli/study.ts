import type { Command } from "commander";
import { parseAxes, type Variation } from "../experiments/sweep/axes.js";
import { samplesOf } from "../experiments/sweep/prepare.js";
import { locateError } from "../input/index.js";
import { prepareStudy } from "../studies/prepare.js";
import { addVaryOptions, fill } from "./sweep.js";
import { addPoolOptions, Pool, type PoolOptions, plainDesign } from "./sweep-pool.js";
import { addRecipeOptions, blameFlags, type RecipeFlags, recipeOf } from "./train-options.js";

async function study(source: string, variations: Variation[], options: PoolOptions & RecipeFlags): Promise<void> {
  const { seed = 1, tanks: _, ...flags } = options;
  const design = { ...(await plainDesign(source, { ...options, seed })), axes: parseAxes(variations) };
  const { brief, experiment } = await prepareStudy(design, { ...recipeOf(flags), from: flags.from });
  const pool = new Pool(options);
  try {
    await pool.threads[0].inspect(brief, samplesOf(design)).catch((error) => {
      throw locateError(blameFlags(error, flags), design.scenario);
    });
    await fill(pool, brief, experiment, options);
  } finally {
    pool.stop();
  }
}

const EXAMPLES = `
A PATH is an option of train, as train.learningRate; one of the environment, as env.observe.radio; rewards.params.NAME;
task; or any path of a sweep. Each run's network is kept in the folder.

Examples:
  enfilade study kite-v1 --seeds 5 --steps 2e6 --vary train.learningRate=0.0005,0.0015 --out rates
  enfilade study my.json --vary env.observe.radio=0,2 --vary types.light.speed=6,8 --out radio`;

export function addStudy(program: Command): void {
  const command = program
    .command("study")
    .description("train over many settings and seeds, and write a row and a network for each run")
    .argument("<source>", "a task's name, or a scenario whose agents have the behaviour policy");
  const variations = addVaryOptions(command);
  addRecipeOptions(addPoolOptions(command, "cell", "training"))
    .addHelpText("after", EXAMPLES)
    .action((source: string, options: PoolOptions & RecipeFlags) => study(source, variations, options));
}
