/** Reads `PATH=A,B` into axes. */

import { refuseIn } from "../../input/index.js";
import { jsonExcess } from "../../input/json-limits.js";
import { type Axis, pathsOf, sweepLimits, type Value, valueText } from "./experiment.js";

const RANGE = /^(-?\d+(?:\.\d+)?)\.\.(-?\d+(?:\.\d+)?)(?::(\d+(?:\.\d+)?))?$/;

function asJson(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function expandRange([text, from, to, by = "1"]: RegExpExecArray, place: string): number[] {
  const [first, last, step] = [Number(from), Number(to), Number(by)];
  if (step === 0 || last < first) refuseIn(place, `${text} is empty; write FROM..TO:STEP, rising`);
  // Allows for rounding, so that 0..0.3:0.1 has its last value, and has it as 0.3.
  const length = Math.floor((last - first) / step + 1e-9) + 1;
  if (length > sweepLimits.cells) refuseIn(place, `${text} is over the limit of ${sweepLimits.cells} values`);
  return Array.from({ length }, (_, index) => Number((first + index * step).toFixed(10)));
}

/** A list of JSON values; or of numbers, ranges and bare words, which are text. */
export function parseValues(text: string, place: string): Value[] {
  const excess = jsonExcess(new TextEncoder().encode(text));
  if (excess) refuseIn(place, `a value is ${excess}`);
  const list = asJson(`[${text}]`) as Value[] | undefined;
  if (list?.length) return list;
  return text.split(",").flatMap((item): Value[] => {
    const word = item.trim();
    if (word === "") refuseIn(place, "a value is empty");
    const [range, json] = [RANGE.exec(word), asJson(word)];
    if (range) return expandRange(range, place);
    if (json !== undefined) return [json];
    if (/^[[{"]/.test(word)) refuseIn(place, `lists and objects must be JSON, as in '["shell"],["shell","seeker"]'`);
    return [/^-?\.\d+$/.test(word) ? Number(word) : word];
  });
}

export interface Variation {
  /** `PATH=A,B` */
  text: string;
  /** Its values go one for one with those of the variation before it. */
  isLinked: boolean;
}

export function parseAxes(variations: Variation[]): Axis[] {
  const axes: Axis[] = [];
  for (const { text, isLinked } of variations) {
    const flag = isLinked ? "--with" : "--vary";
    const [, path, list = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (!path) refuseIn(`${flag} ${text}`, "expected PATH=A,B, such as types.scout.speed=6,8");
    const place = `${flag} ${path}`;
    if (path === "seed") refuseIn(place, "every cell has the same seeds; choose them with --seed and --seeds");
    if (pathsOf(axes).includes(path)) refuseIn(place, "this path is varied twice");
    const values = parseValues(list, place);
    if (!isLinked) {
      axes.push({ paths: [path], levels: values.map((value) => [value]) });
      continue;
    }
    const axis = axes.at(-1) ?? refuseIn(place, "it must follow the --vary that it goes with");
    if (values.length !== axis.levels.length) {
      refuseIn(place, `expected ${axis.levels.length} values, as ${axis.paths[0]} has, found ${values.length}`);
    }
    axis.paths.push(path);
    for (const [index, level] of axis.levels.entries()) level.push(values[index] as Value);
  }
  for (const { paths, levels } of axes) {
    const names = levels.map((level) => level.map(valueText).join(", "));
    const twice = names.find((name, index) => names.indexOf(name) < index);
    if (twice !== undefined) refuseIn(`--vary ${paths[0]}`, `${twice} is listed twice`);
  }
  return axes;
}
