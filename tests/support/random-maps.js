/** A map with scattered short walls and some water. */
export function clutter(random, columns, height, share = 0.1) {
  const cells = Array.from({ length: height }, () => Array(columns).fill("."));
  for (let placed = 0; placed < columns * height * share; ) {
    const [x, y] = [Math.floor(random() * columns), Math.floor(random() * height)];
    const [across, glyph] = [random() < 0.5, random() < 0.8 ? "#" : "~"];
    for (let along = 0, length = 1 + random() * 7; along < length; along++, placed++) {
      cells[Math.min(y + (across ? 0 : along), height - 1)][Math.min(x + (across ? along : 0), columns - 1)] = glyph;
    }
  }
  return cells.map((row) => row.join(""));
}

/** A random open cell, as [column, row]. */
export function openCell(random, rows) {
  for (;;) {
    const [x, y] = [Math.floor(random() * rows[0].length), Math.floor(random() * rows.length)];
    if (rows[y][x] === ".") return [x, y];
  }
}
