#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { engines, version } from "../../package.json";
import { InputError } from "../input/index.js";
import { followParent, needsRelaunch, relaunch } from "./address-space.js";
import { addBench } from "./bench.js";
import { addCheck } from "./check.js";
import { addDiff } from "./diff.js";
import { scenarioHelp } from "./options.js";
import { addReplay } from "./replay.js";
import { addReport } from "./report.js";
import { addRun } from "./run.js";
import { addStudy } from "./study.js";
import { addSweep } from "./sweep.js";
import { addTasks } from "./tasks.js";
import { complain } from "./terminal.js";
import { addTournament } from "./tournament.js";
import { addTrain } from "./train.js";
import { addView } from "./view.js";

const [FAILURE, BAD_INPUT] = [1, 2];

const program = new Command("enfilade")
  .description("A deterministic simulator of huge tank and missile battles.")
  .version(version)
  .exitOverride()
  .showHelpAfterError("(add --help for usage)")
  .addHelpText("after", scenarioHelp)
  .addHelpText(
    "after",
    "\nExamples:\n  enfilade view siege\n  enfilade run clash --tanks 500\n  enfilade check my.json",
  );

for (const addCommand of [
  addView,
  addRun,
  addReplay,
  addDiff,
  addCheck,
  addSweep,
  addTournament,
  addReport,
  addTasks,
  addTrain,
  addStudy,
  addBench,
])
  addCommand(program);

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : FAILURE));

try {
  if (!process.getBuiltinModule) throw new Error(`it needs Node ${engines.node}, and this is ${process.version}`);
  followParent();
  await (needsRelaunch() ? relaunch() : program.parseAsync());
} catch (error) {
  if (error instanceof CommanderError) {
    // Commander has already printed its message, or the help that was asked for.
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else {
    complain(error);
    process.exitCode = error instanceof InputError ? BAD_INPUT : FAILURE;
  }
}
