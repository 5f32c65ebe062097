// Four f32 values at a time, so that SIMD code reads like its formula. A mask has all bits set in its true lanes.
import { max as scalarMax, min as scalarMin } from "builtins";

export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

export function splatInts(value: i32): v128 {
  return i32x4.splat(value);
}

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}

export function root(a: v128): v128 {
  return f32x4.sqrt(a);
}

export function magnitude(a: v128): v128 {
  return f32x4.abs(a);
}

export function negate(a: v128): v128 {
  return f32x4.neg(a);
}

// These three take numbers too, as their names hide the built-in ones. For lanes they are the pseudo-minimum and
// maximum, which are exact on every processor and far cheaper on x86.
export function min<T>(a: T, b: T): T {
  return isVector<T>() ? <T>f32x4.pmin(<v128>a, <v128>b) : scalarMin<T>(a, b);
}

export function max<T>(a: T, b: T): T {
  return isVector<T>() ? <T>f32x4.pmax(<v128>a, <v128>b) : scalarMax<T>(a, b);
}

/** For numbers whose order is hard to guess: on x86 the built-in ones branch. */
export function lesser(a: f32, b: f32): f32 {
  return first(f32x4.pmin(splat(a), splat(b)));
}

export function greater(a: f32, b: f32): f32 {
  return first(f32x4.pmax(splat(a), splat(b)));
}

/** The same of two f64 lanes. */
export function lesserOf(pair: v128): f64 {
  return f64x2.extract_lane(f64x2.pmin(pair, swapPairs(pair)), 0);
}

export function greaterOf(pair: v128): f64 {
  return f64x2.extract_lane(f64x2.pmax(pair, swapPairs(pair)), 0);
}

export function clamp<T>(value: T, low: T, high: T): T {
  return min<T>(max<T>(value, low), high);
}

/** `term + x × rest`: one step of Horner's rule. */
export function horner(term: f32, x: v128, rest: v128): v128 {
  return add(splat(term), mul(x, rest));
}

export function dot(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return add(mul(ax, bx), mul(ay, by));
}

export function cross(ax: v128, ay: v128, bx: v128, by: v128): v128 {
  return sub(mul(ax, by), mul(ay, bx));
}

export function squared(x: v128, y: v128): v128 {
  return dot(x, y, x, y);
}

export function below(a: v128, b: v128): v128 {
  return f32x4.lt(a, b);
}

export function atMost(a: v128, b: v128): v128 {
  return f32x4.le(a, b);
}

export function equalInts(a: v128, value: i32): v128 {
  return i32x4.eq(a, splatInts(value));
}

export function and(a: v128, b: v128): v128 {
  return v128.and(a, b);
}

export function or(a: v128, b: v128): v128 {
  return v128.or(a, b);
}

/** `a`, with 0 in the lanes of `mask`. */
export function andNot(a: v128, mask: v128): v128 {
  return v128.andnot(a, mask);
}

export function choose(mask: v128, whenTrue: v128, whenFalse: v128): v128 {
  return v128.bitselect(whenTrue, whenFalse, mask);
}

export function any(mask: v128): bool {
  return v128.any_true(mask);
}

/** A bit for each true lane. */
export function bitsOf(mask: v128): i32 {
  return i32x4.bitmask(mask);
}

/** True in the first `count` lanes. */
export function firstLanes(count: i32): v128 {
  return i32x4.lt_s(i32x4(0, 1, 2, 3), splatInts(count));
}

/** The sign bit alone; an exclusive or with it hands the sign on. */
export function signOf(a: v128): v128 {
  return i32x4.shl(i32x4.shr_u(a, 31), 31);
}

/** In a float from here to twice as much, the last bit is worth 1. */
const WHOLE: f32 = 8388608;

/** The integer from 0 to `last` that is at most 1 below a number. It may be a whole 1 below, but never falls as that rises. */
export function indexOf(a: v128, last: v128): v128 {
  const zero = splat(WHOLE);
  return i32x4.min_s(i32x4.sub(i32x4.max_s(add(a, splat(WHOLE - 0.5)), zero), zero), last);
}

export function first(a: v128): f32 {
  return f32x4.extract_lane(a, 0);
}

function swapPairs(a: v128): v128 {
  return v128.shuffle<i32>(a, a, 2, 3, 0, 1);
}

export function swapNeighbours(a: v128): v128 {
  return v128.shuffle<i32>(a, a, 1, 0, 3, 2);
}

/** The four steps of a transposition: these two interleave lanes, and the next two join halves. */
export function lowPairs(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 4, 1, 5);
}

export function highPairs(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 2, 6, 3, 7);
}

export function lowHalves(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 0, 2);
}

export function highHalves(a: v128, b: v128): v128 {
  return v128.shuffle<i64>(a, b, 1, 3);
}

export function reduceAdd(a: v128): f32 {
  const pairs = add(a, swapPairs(a));
  return first(add(pairs, swapNeighbours(pairs)));
}

export function reduceMin(a: v128): f32 {
  const pairs = min(a, swapPairs(a));
  return first(min(pairs, swapNeighbours(pairs)));
}

export function reduceMax(a: v128): f32 {
  const pairs = max(a, swapPairs(a));
  return first(max(pairs, swapNeighbours(pairs)));
}

export function reduceMinUnsigned(a: v128): u32 {
  const pairs = i32x4.min_u(a, swapPairs(a));
  return i32x4.extract_lane(i32x4.min_u(pairs, swapNeighbours(pairs)), 0);
}

export function reduceAddInts(a: v128): i32 {
  const pairs = i32x4.add(a, swapPairs(a));
  return i32x4.extract_lane(i32x4.add(pairs, swapNeighbours(pairs)), 0);
}

/** The sum of the integers in `a` in the first two lanes, and that of `b` in the last two. */
export function sumsOfTwo(a: v128, b: v128): v128 {
  const pairs = i32x4.add(evens(a, b), odds(a, b));
  return i32x4.add(pairs, swapNeighbours(pairs));
}

/** Whole numbers below four million, as integers. On x86 that takes a third of the work of `trunc_sat`. */
export function toInts(whole: v128): v128 {
  const zero = splat(1.5 * WHOLE);
  return i32x4.sub(add(whole, zero), zero);
}

/** The same for any numbers that small, less their fractions. */
export function wholeParts(a: v128): v128 {
  return toInts(f32x4.trunc(a));
}

/** The bits of 1.5 × WHOLE. */
export const BIAS = 0x4b400000;

/** The same plus BIAS, which a sum of many can shed once. */
export function biasedWholeParts(a: v128): v128 {
  return add(f32x4.trunc(a), splatInts(BIAS));
}

/** The first two lanes, and the last two, as f64; and back. */
export function lowDoubles(a: v128): v128 {
  return f64x2.promote_low_f32x4(a);
}

export function highDoubles(a: v128): v128 {
  return f64x2.promote_low_f32x4(swapPairs(a));
}

export function fromDoubles(low: v128, high: v128): v128 {
  return v128.shuffle<f64>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
}

/** Bytes are widened as if they had no sign. This gives it back. */
export function signedBytes(a: v128): v128 {
  return i32x4.shr_s(i32x4.shl(a, 24), 24);
}

/** The size of `a` with the sign of `b`. */
export function withSign(a: v128, b: v128): v128 {
  return or(magnitude(a), signOf(b));
}

/** Of integers, rounded toward 0. Lanes have no such division, and that of f64 is exact enough. */
export function quotients(a: v128, divisor: i32): v128 {
  const low = f64x2.div(f64x2.convert_low_i32x4_s(a), f64x2.splat(divisor));
  const high = f64x2.div(f64x2.convert_low_i32x4_s(swapPairs(a)), f64x2.splat(divisor));
  return v128.shuffle<f64>(i32x4.trunc_sat_f64x2_s_zero(low), i32x4.trunc_sat_f64x2_s_zero(high), 0, 2);
}

/** Each of the four lanes, in all four. */
export function lane0(a: v128): v128 {
  return v128.shuffle<i32>(a, a, 0, 0, 0, 0);
}

export function lane1(a: v128): v128 {
  return v128.shuffle<i32>(a, a, 1, 1, 1, 1);
}

export function lane2(a: v128): v128 {
  return v128.shuffle<i32>(a, a, 2, 2, 2, 2);
}

export function lane3(a: v128): v128 {
  return v128.shuffle<i32>(a, a, 3, 3, 3, 3);
}

/** The bits that are set anywhere in each of `a`, `b`, `c` and `d`, in one lane each. */
export function joinedInEach(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = or(evens(a, b), odds(a, b));
  const cd = or(evens(c, d), odds(c, d));
  return or(evens(ab, cd), odds(ab, cd));
}

function evens(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 2, 4, 6);
}

function odds(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 1, 3, 5, 7);
}

/** The numbers from `first` to `first + 3`. */
export function counting(first: i32): v128 {
  return i32x4.add(splatInts(first), i32x4(0, 1, 2, 3));
}
