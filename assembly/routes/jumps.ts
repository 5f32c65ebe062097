// How far a straight drive can jump from each cell: to the next cell where a shortest route may have to turn, as it has
// just passed a corner. A row or column is measured when it is first needed, and again after a building has fallen.
import { Ground } from "../generated/layout";
import { Side } from "../spatial/cells";

export function equipForJumps(ground: Ground): void {
  const lines = ground.measuredLines;
  if (lines.count > 0) return;
  lines.resize(ground.rows + ground.columns);
  lines.at.fillBytes(0, 0, lines.count);
  ground.jumps.resize(2 * ground.cells.count);
}

/** The steps to a turning point from an open cell, along one axis; or those to the last open cell, negated. */
export function jumpFrom(ground: Ground, column: i32, row: i32, stepX: i32, stepY: i32): i32 {
  const isUpright = stepX === 0;
  const line = isUpright ? ground.rows + column : row;
  const first = isUpright ? ground.cells.count + column * ground.rows : row * ground.columns;
  if (!ground.measuredLines.at[line]) {
    if (isUpright) measure(ground, first, ground.rows, column, ground.columns, 0, 1);
    else measure(ground, first, ground.columns, first, 1, 1, 0);
    ground.measuredLines.at[line] = 1;
  }
  return (stepX + stepY > 0 ? ground.jumps.onward : ground.jumps.back)[first + (isUpright ? row : column)];
}

function measure(ground: Ground, first: i32, length: i32, firstCell: i32, stride: i32, stepX: i32, stepY: i32): void {
  for (let sign = -1; sign <= 1; sign += 2) {
    const jumps = sign > 0 ? ground.jumps.onward : ground.jumps.back;
    let jump = 0;
    for (let place = sign > 0 ? length - 1 : 0; <u32>place < <u32>length; place -= sign) {
      const around = <u32>ground.around.at[firstCell + place * stride];
      if (around & sideAt(sign * stepX, sign * stepY)) jump = 0;
      jumps[first + place] = <i16>jump;
      const isTurn = turnsTo(around, sign * stepX, sign * stepY, 1) || turnsTo(around, sign * stepX, sign * stepY, -1);
      jump = isTurn ? 1 : jump > 0 ? jump + 1 : jump - 1;
    }
  }
}

/** The bit in `Side` of the neighbour at an offset. */
export function sideAt(x: i32, y: i32): u32 {
  const place = 3 * (x + 1) + y + 1;
  return Side.upLeft << (place - <i32>(place > 4));
}

/** Whether a straight step into a cell has just passed a corner, toward lower (-1) or higher (1) coordinates. */
export function turnsTo(around: u32, stepX: i32, stepY: i32, hand: i32): bool {
  const asideX = hand * abs(stepY);
  const asideY = hand * abs(stepX);
  const behind = sideAt(asideX - stepX, asideY - stepY);
  return (around & (sideAt(asideX, asideY) | behind)) === behind;
}
