/** What each layer of a network reads, and what its last must give. It follows from the spec and the layers before. */
import { type List, lists, placesOf } from "../layout/features.js";
import { observationNamesOf, outputCountOf, outputNamesOf, type Spec } from "../policies/spec.js";
import type { Layer } from "./api.js";

export type LayerShape = Pick<Layer, "kind" | "inputs" | "outputs">;

/** The lists that have places. A network reads all of them as sets, or none. */
export const listsOf = ({ observe }: Spec): List[] => lists.filter((list) => observe[list] > 0);

export const placeWidthOf = ({ observe }: Spec, list: List): number => Object.keys(placesOf(observe)[list]).length;

/** The numbers that a unit remembers. Their layer has a gate and a candidate for each. */
export const memoryOf = ({ layers }: { layers: readonly LayerShape[] }): number =>
  (layers.find(({ kind }) => kind === "memory")?.outputs ?? 0) / 2;

/** The runs of numbers that the next layer reads, unless it is a set. All but observations are layers' outputs. */
export function runsAfter(spec: Spec, before: readonly LayerShape[]): { made: number[]; observed: number } {
  const last = before.at(-1);
  if (last?.kind === "memory") return { made: [last.inputs, last.outputs / 2], observed: 0 };
  if (last && last.kind !== "set") return { made: [last.outputs], observed: 0 };
  const inSets = last ? listsOf(spec).reduce((sum, list) => sum + spec.observe[list] * placeWidthOf(spec, list), 0) : 0;
  return { made: before.map(({ outputs }) => outputs), observed: observationNamesOf(spec).length - inSets };
}

export function inputsAfter(spec: Spec, before: readonly LayerShape[], kind: Layer["kind"]): number {
  if (kind === "set") return placeWidthOf(spec, listsOf(spec)[before.length] as List);
  const { made, observed } = runsAfter(spec, before);
  return made.reduce((sum, run) => sum + run, observed);
}

/** One of the parts whose sum is an output of a layer of scores: an enemy's score by a query, or a plain output. */
export type Term = { query: number; place: number } | { plain: number };

/** Each action, or each half of a discrete one, is a term. They are numbered as they first come up. */
export function scoringOf(spec: Spec): { queries: number; plain: string[]; terms: Term[][] } {
  const [ways, plain]: [string[], string[]] = [[], []];
  const numberIn = (known: string[], name: string) =>
    known.includes(name) ? known.indexOf(name) : known.push(name) - 1;
  const termOf = (name: string): Term => {
    const [, way, place] = /^(target|fireAt|leadAt)\.(\d+)$/.exec(name) ?? [];
    return way ? { query: numberIn(ways, way), place: Number(place) } : { plain: numberIn(plain, name) };
  };
  const terms = outputNamesOf(spec).map((name) => name.split(", ").map(termOf));
  return { queries: ways.length, plain, terms };
}

/** The outputs of the last layer's weights. */
export function lastOutputsOf(spec: Spec, layers: readonly LayerShape[], kind: Layer["kind"]): number {
  if (kind !== "scores") return outputCountOf(spec);
  const { queries, plain } = scoringOf(spec);
  return queries * (layers[0]?.outputs ?? 0) + plain.length;
}
