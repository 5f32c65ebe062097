import type { Command } from "commander";
import { createEnvironment, tasks } from "../index.js";
import { table } from "./terminal.js";

async function detailsOf(task: (typeof tasks)[number]) {
  const { agents, observationNames, actionNames } = await createEnvironment(task.name);
  return { ...task, agents: agents.length, observations: observationNames.length, actions: actionNames.length };
}

export function addTasks(program: Command): void {
  program
    .command("tasks")
    .description("list the standard tasks of the learning environment")
    .option("--json", "print them as JSON, with each one's options and sizes")
    .addHelpText("after", "\nExamples:\n  enfilade tasks\n  enfilade tasks --json")
    .action(async ({ json }: { json?: boolean }) => {
      if (json) console.log(JSON.stringify(await Promise.all(tasks.map(detailsOf)), null, 2));
      else
        console.log(
          table(
            tasks.map(({ name, description }) => [name, description]),
            "left",
          ),
        );
    });
}
