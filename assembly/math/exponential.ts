// The exponential and its kin from plain arithmetic, which every processor rounds alike. Good to about 2e-7.
import { add, div, first, horner, max, min, mul, splat, splatInts, sub } from "./lanes";

/** The logarithm of 2 in two parts, of which the first can be multiplied by any exponent exactly. */
const LN2_HIGH: f32 = 0.693359375;
const LN2_LOW: f32 = <f32>(Math.LN2 - 0.693359375);

/** Adding 1.5 × 2²³ rounds to a whole number, and leaves that in the low bits. */
const ROUNDER: f32 = 12582912;

/** eˣ is 2ⁿ × eʳ, for a whole n and a small r. This gives n, plus ROUNDER. */
function twosIn(x: v128): v128 {
  return add(mul(x, splat(<f32>Math.LOG2E)), splat(ROUNDER));
}

function remainderOf(x: v128, rounded: v128): v128 {
  const twos = sub(rounded, splat(ROUNDER));
  return sub(sub(x, mul(twos, splat(LN2_HIGH))), mul(twos, splat(LN2_LOW)));
}

function exponentialsOf(rounded: v128, r: v128): v128 {
  const tail = horner(1.0 / 6, r, horner(1.0 / 24, r, horner(1.0 / 120, r, splat(1.0 / 720))));
  return i32x4.add(horner(1, r, horner(1, r, horner(0.5, r, tail))), i32x4.shl(rounded, 23));
}

/** With the bound first, NaN gives the bound. No NaN's bits, which differ between processors, go any further. */
function within(x: v128, bound: f32): v128 {
  return min(splat(bound), max(splat(-bound), x));
}

export function exponentials(x: v128): v128 {
  const bounded = within(x, 87);
  const rounded = twosIn(bounded);
  return inline.always(exponentialsOf(rounded, inline.always(remainderOf(bounded, rounded))));
}

/**
 * Replaces the floats from `start` to `end`, in whole vectors, and needs as much room at `spare`. Exactly 0 at 0, and never
 * NaN. It makes three passes, as a processor cannot overlap many chains of arithmetic that are as long as the whole.
 */
export function takeHyperbolicTangents(start: usize, end: usize, spare: usize): void {
  const toSpare = spare - start;
  for (let at = start; at < end; at += 16) {
    const x = within(add(v128.load(at), v128.load(at)), 20);
    const rounded = twosIn(x);
    v128.store(at + toSpare, rounded);
    v128.store(at, inline.always(remainderOf(x, rounded)));
  }
  for (let at = start; at < end; at += 16)
    v128.store(at, inline.always(exponentialsOf(v128.load(at + toSpare), v128.load(at))));
  for (let at = start; at < end; at += 16) {
    const e = v128.load(at);
    v128.store(at, div(sub(e, splat(1)), add(e, splat(1))));
  }
}

/** Of positive, normal numbers. */
export function logarithms(x: v128): v128 {
  // x is 2 to some power, times a number m from √½ to √2, and ln m = 2 artanh((m - 1) / (m + 1)).
  const power = i32x4.shr_s(i32x4.sub(x, splatInts(reinterpret<i32>(<f32>Math.SQRT1_2))), 23);
  const m = i32x4.sub(x, i32x4.shl(power, 23));
  const s = div(sub(m, splat(1)), add(m, splat(1)));
  const ss = mul(s, s);
  const series = horner(2, ss, horner(2.0 / 3, ss, horner(2.0 / 5, ss, horner(2.0 / 7, ss, splat(2.0 / 9)))));
  return add(mul(f32x4.convert_i32x4_s(power), splat(<f32>Math.LN2)), mul(s, series));
}

export function exponential(x: f32): f32 {
  return first(exponentials(splat(x)));
}

export function logarithm(x: f32): f32 {
  return first(logarithms(splat(x)));
}
