/** How much of a battle a view shows: single tanks, their density, or some of each. It decides what frames are made of. */
import type { Bounds, FrameOptions, Scene } from "../engine/frame-types.js";
import { rgb, teamColors } from "./team-colors.js";

export interface View {
  bounds: Bounds;
  /** CSS pixels a world unit. */
  zoom: number;
}

/** Up to this many tanks cost so little that every frame has them all, and each is drawn from any distance. */
const FEW_TANKS = 40_000;
/** CSS pixels a cell between which single tanks fade in, on a canvas of up to `USUAL_PIXELS`. */
const DOTS_FADE_IN = [2.2, 3.6] as const;
const USUAL_PIXELS = 1600 * 900;
/** CSS pixels a texel between which the density fades out from under single tanks. */
const DENSITY_FADE_OUT = [7, 15] as const;

/** A texel is at least this many CSS pixels, and cells, wide. */
const LEAST_TEXEL = { pixels: 2.5, cells: 1.5 };
/** Texels cost more than tanks do, and finer ones than this would show only noise. */
const TANKS_A_TEXEL = 3;
const [LEAST_TEXELS, MOST_TEXELS, MOST_OVERVIEW_TEXELS] = [128 ** 2, 400 ** 2, 512 ** 2];
/** The map of losses is as fine as the density of this many tanks. */
const FINE_LOSSES = 300_000;
/** A frame reaches this share of the view beyond each side of it, for the pan that follows. */
const MARGIN = 0.04;

export function smoothstep([low, high]: readonly [number, number], value: number): number {
  const share = Math.min(Math.max((value - low) / (high - low), 0), 1);
  return share * share * (3 - 2 * share);
}

const sizeOf = ({ left, top, right, bottom }: Bounds) => Math.max(right - left, 0) * Math.max(bottom - top, 0);

export function mapBounds({ ground: { columns, rows, cellSize } }: Scene): Bounds {
  return { left: 0, top: 0, right: columns * cellSize, bottom: rows * cellSize };
}

export function overlap(a: Bounds, b: Bounds): Bounds {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return { left, top, right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
}

/** How strongly single tanks are drawn, from 0 to 1, in a battle of that many. */
export function dotsShare({ bounds, zoom }: View, { ground }: Scene, tanks: number): number {
  if (tanks <= FEW_TANKS) return 1;
  const largeCanvas = Math.max(1, zoom * Math.sqrt(sizeOf(bounds) / USUAL_PIXELS));
  // Tanks that are large enough to be drawn in full are never faint.
  return smoothstep(DOTS_FADE_IN, (zoom * ground.cellSize) / Math.min(largeCanvas, 3));
}

/** How strongly a raster with such texels shows under single tanks, from 0 to 1. */
export const underlayShare = (zoom: number, texel: number) => 1 - smoothstep(DENSITY_FADE_OUT, texel * zoom);

/** One of a few sizes, so that the picture does not shimmer in a zoom. */
function texelFor(area: Bounds, scene: Scene, tanks: number, least: number, mostTexels: number): number {
  const { cellSize } = scene.ground;
  const texels = Math.min(Math.max(tanks / TANKS_A_TEXEL, LEAST_TEXELS), mostTexels);
  const cells = Math.max(least / cellSize, Math.sqrt(sizeOf(area) / texels) / cellSize, LEAST_TEXEL.cells);
  return cellSize * 2 ** (Math.ceil(4 * Math.log2(cells)) / 4);
}

const colorsOf = (scene: Scene) => teamColors(scene.teams).map(rgb);

/** The rasters of the whole map that a survey has. */
export function surveyOptions(scene: Scene, tanks: number) {
  const area = mapBounds(scene);
  const texel = texelFor(area, scene, tanks, 0, MOST_OVERVIEW_TEXELS);
  // Wrecks are added only once, so their raster can afford to be finer.
  const losses = { texel: texelFor(area, scene, Math.max(tanks, FINE_LOSSES), 0, MOST_OVERVIEW_TEXELS) };
  return { density: { area, texel }, losses, colors: colorsOf(scene) } satisfies FrameOptions;
}

/** What a frame needs for that view. With no view known, that is every unit. */
export function frameOptions(view: View | null, scene: Scene, tanks: number): FrameOptions {
  if (!view) return {};
  const { left, top, right, bottom } = view.bounds;
  const margin = MARGIN * Math.max(right - left, bottom - top) + 8 * scene.ground.cellSize;
  const area = { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
  const isSmall = tanks <= FEW_TANKS;
  const least = LEAST_TEXEL.pixels / view.zoom;
  const density = isSmall
    ? surveyOptions(scene, tanks).density
    : { area, texel: texelFor(overlap(area, mapBounds(scene)), scene, tanks, least, MOST_TEXELS) };
  const dots = dotsShare(view, scene, tanks);
  return {
    area: isSmall ? undefined : dots > 0 ? area : null,
    density: dots < 1 || underlayShare(view.zoom, density.texel) > 0 ? density : undefined,
    colors: colorsOf(scene),
  };
}
