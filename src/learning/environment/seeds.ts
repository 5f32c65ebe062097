/** Which seed each of an environment's battles gets for its next episode. */
import * as z from "zod";
import { parseWith, refuseAt } from "../../input/index.js";
import { draw, foldSeed, mix } from "../../scenario/random.js";
import { seed as seedSchema } from "../../scenario/schema/fields.js";

/** One seed for all battles, or one for each, where null goes on from that battle's last. */
export type Seeds = number | ArrayLike<number | null>;

const listSchema = z.object({ seed: z.array(seedSchema.nullable()) });

/**
 * A hash of the last seed and of the battle's index, since `reset(1)` and `reset(2)` start many of the same seeds, but
 * never at the same index. It has 52 random bits, so that two sequences do not run into each other. A battle folds it
 * to 2³¹ or more, so that it never repeats one of the small seeds on which results are scored.
 */
export function seedAfter(seed: number, index: number): number {
  const bitsFor = (part: number) => draw(draw(draw(foldSeed(seed), part), index), Math.floor(seed / 2 ** 32));
  const high = bitsFor(1) >>> 11;
  const folded = bitsFor(2) | (1 << 31);
  return high * 2 ** 32 + ((folded ^ mix(high)) >>> 0);
}

/** `otherwise` has what each battle gets if it is given none. */
export function seedsOfReset(given: Seeds | undefined | null, otherwise: number[]): number[] {
  if (given === undefined || given === null) return otherwise;
  if (typeof given !== "object") {
    parseWith(seedSchema, given, ["seed"]);
    return otherwise.map((_, index) => given + index);
  }
  if (given.length !== otherwise.length) {
    refuseAt(["seed"], `expected one seed, or one for each of the ${otherwise.length} battles; found ${given.length}`);
  }
  const listed = parseWith(listSchema, { seed: Array.from(given) }).seed;
  return otherwise.map((next, index) => listed[index] ?? next);
}
