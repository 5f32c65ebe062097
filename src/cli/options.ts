/** The options that several commands share. */

import { InvalidArgumentError, Option } from "commander";
import { MOST_THREADS } from "../engine/world.js";
import { limits } from "../input/index.js";
import { builtInScenarios } from "../scenario/index.js";
import { table } from "./terminal.js";

export const scenarioHelp = `\nA scenario is a file, a URL or one of these names:\n${table(Object.entries(builtInScenarios), "left")}`;

/** A parser for an option's value. */
export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\d+((\.\d+)?e\d+)?$/.test(text) ? Number(text) : Number.NaN;
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

export function seedOption(): Option {
  return new Option("--seed <number>", "use this seed instead of the scenario's").argParser(
    wholeNumber(0, Number.MAX_SAFE_INTEGER),
  );
}

export function tanksOption(): Option {
  return new Option("--tanks <count>", "scale the scenario, and its ground, to this many tanks").argParser(
    wholeNumber(1, limits.tanks),
  );
}

export function threadsOption(description = "default: chosen from the cores and the battle's size"): Option {
  return new Option("--threads <count>", description).argParser(wholeNumber(1, MOST_THREADS));
}

/** The parser for `--policy`, which may be repeated. */
export function addPolicy(text: string, policies: Record<string, string> = {}): Record<string, string> {
  const [, holder, file] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!holder || !file) throw new InvalidArgumentError("Expected NAME=FILE, such as red=./kite.ts.");
  if (Object.hasOwn(policies, holder)) throw new InvalidArgumentError("That name already has a policy.");
  return { ...policies, [holder]: file };
}

export function clustersOption(): Option {
  const parse = (text: string) => {
    if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
    throw new InvalidArgumentError("Expected a distance above 0, in world units.");
  };
  const meaning = "also count each team's clusters, linking friends within this distance";
  return new Option("--clusters <distance>", meaning).argParser(parse);
}
