/**
 * Sine, cosine and arctangent for policies. `Math.sin` and the like may round differently in each JavaScript engine; these
 * use only sums, products and quotients, which all engines round alike. They are good to about 1e-11.
 */

const QUARTER_TURN = Math.PI / 2;
const TURN = 2 * Math.PI;

/** The sine of `angle` plus that many quarter turns. Whole quarter turns give exactly 0 and ±1. */
function shiftedSine(angle: number, shift: number): number {
  // The remainder is exact, and slow.
  const reduced = Math.abs(angle) > 1e6 ? angle % TURN : angle;
  const quarters = Math.floor(reduced / QUARTER_TURN + 0.5);
  const x = reduced - quarters * QUARTER_TURN;
  const xx = x * x;
  const quadrant = quarters + shift;
  // Taylor's series, by Horner's rule.
  const value =
    quadrant & 1
      ? 1 +
        xx * (-1 / 2 + xx * (1 / 24 + xx * (-1 / 720 + xx * (1 / 40320 + xx * (-1 / 3628800 + xx * (1 / 479001600))))))
      : x * (1 + xx * (-1 / 6 + xx * (1 / 120 + xx * (-1 / 5040 + xx * (1 / 362880 + xx * (-1 / 39916800))))));
  return quadrant & 2 ? 0 - value : value;
}

export const sin = (angle: number): number => shiftedSine(angle, 0);
export const cos = (angle: number): number => shiftedSine(angle, 1);

const TAN_15_DEGREES = 0.2679491924311227;
const TAN_30_DEGREES = 0.5773502691896257;

/** The angle of the vector (x, y), from -π to π, with its arguments in the order of `Math.atan2`; 0 for the zero vector. */
export function atan2(y: number, x: number): number {
  const across = Math.abs(x);
  const down = Math.abs(y);
  const isSteep = down > across;
  const slope = across === down ? Math.sign(down) : isSteep ? across / down : down / across;
  // Past 15 degrees the angle is measured from 30, which keeps the series short.
  const isWide = slope > TAN_15_DEGREES;
  const t = isWide ? (slope - TAN_30_DEGREES) / (1 + slope * TAN_30_DEGREES) : slope;
  const tt = t * t;
  const series =
    1 + tt * (-1 / 3 + tt * (1 / 5 + tt * (-1 / 7 + tt * (1 / 9 + tt * (-1 / 11 + tt * (1 / 13 + tt * (-1 / 15)))))));
  const octant = t * series + (isWide ? Math.PI / 6 : 0);
  const quadrant = isSteep ? QUARTER_TURN - octant : octant;
  const half = x < 0 ? Math.PI - quadrant : quadrant;
  return y < 0 ? -half : half;
}
