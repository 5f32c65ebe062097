import type { Random } from "../../random.js";
import type { Point } from "../../setup.js";
import type { Grid } from "../grid.js";

export function smoothstep(t: number): number {
  return t * t * (3 - 2 * t);
}

/** Adds one octave of gradient noise to a field of one value a cell. The wavelengths, across and down, are in cells. */
export function addNoise(
  field: Float32Array,
  grid: Grid,
  random: Random,
  [wavelength, wavelengthDown]: Point,
  height: number,
): void {
  const { columns, rows } = grid;
  // Shifted, so that the octaves' zeros don't line up.
  const [shiftX, shiftY] = [random.fraction(), random.fraction()];
  const knots = Math.ceil(columns / wavelength) + 2;
  const randomSlopes = () => Float64Array.from({ length: 2 * knots }, () => (2 * random.fraction() - 1) * height);
  let [above, below, knotRow] = [randomSlopes(), randomSlopes(), 0];
  for (let row = 0; row < rows; row++) {
    const y = row / wavelengthDown + shiftY;
    for (; knotRow + 1 <= y; knotRow++) [above, below] = [below, randomSlopes()];
    const v = y - knotRow;
    const blend = smoothstep(v);
    // Along a row, each knot's part is a straight line, so it is worked out once for all the cells beside it.
    const slopeAt = (knot: number) => (above[2 * knot] as number) * (1 - blend) + (below[2 * knot] as number) * blend;
    const levelAt = (knot: number) =>
      (above[2 * knot + 1] as number) * v * (1 - blend) + (below[2 * knot + 1] as number) * (v - 1) * blend;
    for (let knot = 0, column = 0; column < columns; knot++) {
      const leftSlope = slopeAt(knot);
      const leftLevel = levelAt(knot);
      const rightSlope = slopeAt(knot + 1);
      const rightLevel = levelAt(knot + 1);
      const end = Math.min(columns, Math.ceil((knot + 1 - shiftX) * wavelength));
      for (; column < end; column++) {
        const u = column / wavelength + shiftX - knot;
        const left = leftLevel + leftSlope * u;
        const cell = row * columns + column;
        field[cell] = (field[cell] as number) + left + (rightLevel + rightSlope * (u - 1) - left) * smoothstep(u);
      }
    }
  }
}
