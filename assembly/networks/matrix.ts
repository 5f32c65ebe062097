// The one matrix product behind a network's forward pass and both halves of its backward pass.
import { add, mul } from "../math/lanes";

/**
 * C += A × B, where C has `rows` by `columns` floats, in multiples of 4 and of 8, and B has `depth` rows. Strides are in
 * bytes. A is read one number at a time, so it has a stride for each direction, and swapping the two transposes it.
 *
 * Every element adds its products in the order of `depth`, each rounded by itself. So a row's result does not depend on
 * the rows beside it, nor on the processor.
 */
export function multiplyAdd(
  c: usize,
  cStride: usize,
  a: usize,
  aStride: usize,
  aStep: usize,
  b: usize,
  bStride: usize,
  rows: i32,
  columns: i32,
  depth: i32,
): void {
  for (let column: usize = 0; column < 4 * <usize>columns; column += 32) {
    for (let row: usize = 0; row < <usize>rows; row += 4) {
      inline.always(
        addTile(c + row * cStride + column, cStride, a + row * aStride, aStride, aStep, b + column, bStride, depth),
      );
    }
  }
}

/** Four rows by eight columns, which is as many sums as stay in x86's registers. */
function addTile(
  c: usize,
  cStride: usize,
  a: usize,
  aStride: usize,
  aStep: usize,
  b: usize,
  bStride: usize,
  depth: i32,
): void {
  const c1 = c + cStride;
  const c2 = c1 + cStride;
  const c3 = c2 + cStride;
  let left0 = v128.load(c);
  let left1 = v128.load(c1);
  let left2 = v128.load(c2);
  let left3 = v128.load(c3);
  let right0 = v128.load(c, 16);
  let right1 = v128.load(c1, 16);
  let right2 = v128.load(c2, 16);
  let right3 = v128.load(c3, 16);
  const end = b + <usize>depth * bStride;
  do {
    const left = v128.load(b);
    const right = v128.load(b, 16);
    const a0 = v128.load32_splat(a);
    left0 = add(left0, mul(a0, left));
    right0 = add(right0, mul(a0, right));
    const a1 = v128.load32_splat(a + aStride);
    left1 = add(left1, mul(a1, left));
    right1 = add(right1, mul(a1, right));
    const a2 = v128.load32_splat(a + 2 * aStride);
    left2 = add(left2, mul(a2, left));
    right2 = add(right2, mul(a2, right));
    const a3 = v128.load32_splat(a + 3 * aStride);
    left3 = add(left3, mul(a3, left));
    right3 = add(right3, mul(a3, right));
    a += aStep;
    b += bStride;
  } while (b !== end);
  v128.store(c, left0);
  v128.store(c1, left1);
  v128.store(c2, left2);
  v128.store(c3, left3);
  v128.store(c, right0, 16);
  v128.store(c1, right1, 16);
  v128.store(c2, right2, 16);
  v128.store(c3, right3, 16);
}
