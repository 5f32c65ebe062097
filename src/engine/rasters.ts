/** Shapes the rasters of a frame, has the kernel fill them, and copies them out. */
import type { Bounds, Density, Raster } from "./frame-types.js";
import type { Raster as Layout } from "./layout/pictures.js";
import type { View } from "./memory/store.js";
import type { World } from "./world.js";

/** Finer texels are made coarser. Every GPU takes a texture of this size. */
const MOST_SIDE = 2000;
/** Wrecks pile up, so more of them than of living tanks fill a cell. */
const WRECKS_A_CELL = 4;

type Shape = Omit<Raster, "color">;

/** Texels are counted from the map's origin, so that they stay put as the view pans. */
function shapeOver({ setup: { ground } }: World, area: Bounds, wanted: number, tanksACell: number): Shape {
  const span = (from: number, to: number, cells: number) =>
    [from, Math.max(from, to)].map((place) => Math.min(Math.max(place, 0), cells * ground.cellSize));
  const [left = 0, right = 0] = span(area.left, area.right, ground.columns);
  const [top = 0, bottom = 0] = span(area.top, area.bottom, ground.rows);
  const longest = Math.max(ground.columns, ground.rows) * ground.cellSize;
  const least = Math.max(right - left, bottom - top, ground.cellSize) / MOST_SIDE;
  const texel = Math.min(Math.max(wanted, least), longest);
  const [column, row] = [Math.floor(left / texel), Math.floor(top / texel)];
  return {
    left: column * texel,
    top: row * texel,
    texel,
    columns: 4 * Math.max(1, Math.ceil((right / texel - column) / 4)),
    rows: Math.max(1, Math.ceil(bottom / texel - row)),
    full: tanksACell * (texel / ground.cellSize) ** 2,
  };
}

/** Says whether the raster was so already. */
function reshape({ setup }: World, raster: View<typeof Layout>, shape: Shape, colors: number[][]): boolean {
  const { texel, ...fields } = shape;
  const palette = Float32Array.from(
    setup.teams.flatMap((_, team) => [0, 1, 2, 3].map((channel) => colors[team]?.[channel] ?? 1)),
  );
  const wasSo = raster.perTexel === Math.fround(1 / texel) && raster.palette.at.join() === palette.join();
  Object.assign(raster, fields, { perTexel: 1 / texel });
  raster.palette.resize(palette.length);
  raster.palette.at.set(palette);
  return wasSo;
}

export function takeDensity(
  world: World,
  { area, texel }: { area: Bounds; texel: number },
  colors: number[][],
  allocate = (bytes: number) => new ArrayBuffer(bytes),
): Density {
  const { forces, fire } = world.state.pictures;
  const shape = shapeOver(world, area, texel, 1);
  reshape(world, forces, shape, colors);
  world.kernel.mapForces(world.state.address);
  const texels = forces.count;
  const buffer = allocate(5 * texels);
  const density = {
    ...shape,
    color: new Uint8Array(buffer, 0, 4 * texels),
    fire: new Uint8Array(buffer, 4 * texels, texels),
  };
  new Uint32Array(buffer, 0, texels).set(forces.color);
  density.fire.set(fire.level);
  return density;
}

export function takeLosses(world: World, texel: number, colors: number[][]): Raster {
  const { state, kernel } = world;
  const { losses } = state.pictures;
  const shape = shapeOver(world, { left: 0, top: 0, right: Infinity, bottom: Infinity }, texel, WRECKS_A_CELL);
  if (!reshape(world, losses, shape, colors)) kernel.clearLosses(state.address);
  kernel.addLosses(state.address);
  return { ...shape, color: new Uint8Array(losses.color.slice().buffer) };
}
