/** Problems in the words of Design, which shows things and not lines or paths. */
import { InputError, type Problem, type Scenario } from "enfilade/browser";
import { BUILDING_NAMES, describeError } from "../format.js";
import { teamName } from "./things.js";

export const labelOf = (path: readonly (string | number)[]) =>
  path
    .join(" ")
    .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/^./, (first) => first.toUpperCase());

function subjectOf(scenario: Scenario, [part, owner, kind, index, ...rest]: Problem["path"]): string {
  if (part === "types" || part === "weapons") {
    const figure = labelOf([kind, index, ...rest].filter((key) => typeof key === "string"));
    return [`The ${part.slice(0, -1)} "${owner}"`, figure.toLowerCase()].filter(Boolean).join(", ");
  }
  if (part !== "teams" || typeof owner !== "number") return part === "map" ? "The map" : "";
  const team = teamName(scenario, owner);
  if (typeof index !== "number" || kind === "flag") return kind === "flag" ? `${team}'s flag` : `The team ${team}`;
  const building = kind === "buildings" && scenario.teams[owner]?.buildings?.[index];
  return `${team}'s ${building ? BUILDING_NAMES[building.type] : "army"} ${index + 1}`;
}

export function plainly(error: unknown, scenario: Scenario): string {
  if (!(error instanceof InputError)) return describeError(error);
  const named = (message: string) =>
    message.replace(/teams\[(\d+)\](?:\.(groups|buildings)\[(\d+)\])?/g, (_, team, kind, index) =>
      subjectOf(scenario, ["teams", Number(team), ...(kind ? [kind, Number(index)] : [])]),
    );
  const lines = error.problems.map(({ path, message }) => [subjectOf(scenario, path), named(message)]);
  return lines.map((line) => line.filter(Boolean).join(": ")).join("\n");
}

/** Whether some of what was wrong before is wrong no longer. */
export function isMendedInPart(before: unknown, after: unknown): boolean {
  if (!(before instanceof InputError && after instanceof InputError)) return false;
  const left = new Set(after.problems.map(({ path }) => String(path)));
  return after.problems.length < before.problems.length || before.problems.some(({ path }) => !left.has(String(path)));
}
