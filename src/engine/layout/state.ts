/** The kinds of value that state is declared with. A snapshot's checks, defaults and names all follow from these. */
import { limits } from "../../input/limits.js";
import type { Bounds, Range, Scalar, Stated } from "./record.js";

export const MOST_I32 = 2 ** 31 - 1;

/** The tick counter, with a weapon's reload time added, must fit 31 bits. */
export const LAST_TICK = 2 ** 30;

export function ranged<Type extends Scalar>(type: Type, range: Range | Stated["range"]): Stated<Type> {
  return { type, range: typeof range === "function" ? range : () => range };
}

export function oneOf(numbers: Readonly<Record<string, number>>): Stated<"u8"> {
  const names = Object.keys(numbers);
  return { ...ranged("u8", [0, names.length - 1]), names };
}

export function rowOf<Type extends Scalar>(table: keyof Bounds["rows"], type: Type): Stated<Type> {
  return ranged(type, ({ rows }) => [0, rows[table] - 1]);
}

/** A tank, or -1. It follows that tank through every sort, and reads -1 from the tick after its own tank has died. */
export const slot: Stated<"slot"> = { ...ranged("slot", ({ rows }) => [-1, rows.tanks - 1]), missing: -1 };

/** Sums of the squares of such numbers stay finite. */
const MODERATE: Range = [-1e18, 1e18];

export const float = ranged("f32", MODERATE);
export const double = ranged("f64", MODERATE);
export const angle = ranged("f32", [-7, 7]);
export const lever = ranged("f32", [-1, 1]);
export const mapX = ranged("f32", (bounds) => bounds.x);
export const mapY = ranged("f32", (bounds) => bounds.y);
export const count = ranged("i32", [0, MOST_I32]);
export const total = ranged("f64", [0, Number.MAX_SAFE_INTEGER]);
export const flag = ranged("u8", [0, 1]);
export const side = ranged("i8", [-1, 1]);
export const team = rowOf("teams", "u8");
/** A bit for each weapon mount. */
export const mounts = ranged("u8", [0, 2 ** limits.weaponsPerTank - 1]);
