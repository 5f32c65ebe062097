/** `enfilade report --run N`: one row as a scenario file, and the commands that fight and show it. It runs no code. */

import type { Gathered } from "../experiments/report/gather.js";
import { type Experiment, runAt } from "../experiments/sweep/experiment.js";
import { cellsOf, columnsOf } from "../experiments/sweep/rows.js";
import { settingOf } from "../experiments/sweep/setting.js";
import { RULES_VERSION } from "../index.js";
import { counted, parseWith, refuseIn } from "../input/index.js";
import { scenarioSchema } from "../scenario/schema/scenario.js";
import { commandLine, table } from "./terminal.js";

function rowText(experiment: Experiment, line: string | undefined): string {
  if (line === undefined) return "It has no row yet.";
  const cells = cellsOf(line);
  const fields = columnsOf(experiment).map((name, index) => [name, cells[index] ?? ""] as [string, string]);
  return table(
    fields.filter(([name, cell]) => cell !== "" && !experiment.figures.includes(name)),
    "left",
  );
}

export function reportRun({ experiment, lines }: Gathered, run: number, save: (name: string, text: string) => string) {
  if (run > lines.length) refuseIn("--run", `this sweep has only ${counted(lines.length, "run")}`);
  const { files, ticks, rules } = experiment;
  const design = { ...experiment, scenario: parseWith(scenarioSchema, experiment.scenario, ["scenario"]) };
  const { scenario, policies } = settingOf(design, runAt(experiment, run));
  const addressOf = (name: string) => files[name]?.address ?? name;
  for (const part of [scenario.map, ...Object.values(scenario.networks ?? {})])
    if (part?.file) part.file = addressOf(part.file);
  const path = save(`run-${run}.json`, `${JSON.stringify(scenario, null, 2)}\n`);

  const policyFlags = [...policies].flatMap(([holder, { file, params }]) => [
    ...["--policy", `${holder}=${file}`],
    ...Object.entries(params).flatMap(([name, value]) => ["--param", `${holder}.${name}=${value}`]),
  ]);
  const fight = ["run", path, ...policyFlags, ...(ticks === null ? [] : ["--ticks", String(ticks)])];
  const recording = path.replace(/json$/, "recording");
  // The page cannot set a policy's parameters, but a recording holds what they led to.
  const hasParams = [...policies.values()].some(({ params }) => Object.keys(params).length > 0);
  const advice = [
    `To fight it again:\n  ${commandLine(...fight, ...(hasParams ? ["--record", recording] : []))}`,
    `To watch it:\n  ${commandLine("view", ...(hasParams ? [recording] : [path, ...policyFlags]))}`,
  ];
  const doubt = `It was fought under rules version ${rules}, and this is ${RULES_VERSION}, so it may end otherwise.`;
  console.log(
    [rowText(experiment, lines[run - 1]), ...advice, ...(rules === RULES_VERSION ? [] : [doubt])].join("\n\n"),
  );
}
