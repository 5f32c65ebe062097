// Draws from the standard normal distribution, by Box and Muller's method.
import { logarithms } from "./exponential";
import { add, mul, root, splat } from "./lanes";

/** From random bits, four lengths below 5.8. Along a random angle, each gives two independent draws. */
export function normalLengths(bits: v128): v128 {
  const fractions = mul(add(f32x4.convert_i32x4_s(i32x4.shr_u(bits, 9)), splat(0.5)), splat(1.0 / 8388608));
  return root(mul(splat(-2), logarithms(fractions)));
}
