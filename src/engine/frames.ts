/** Copies out what the kernel packs for drawing. */
import { refuseAt } from "../input/index.js";
import {
  type Bounds,
  type Frame,
  type FrameOptions,
  type GroundPatch,
  type MissileSprites,
  type Scene,
  type TankSprites,
  tilesUnder,
} from "./frame-types.js";
import { constants } from "./layout/enums.js";
import { takeDensity, takeLosses } from "./rasters.js";
import type { World } from "./world.js";

/** In cells; at most 128 tiles a side on the largest map. */
const TILE_CELLS = 32;

const ANY = { texel: 1 };
const sidesOf = (area?: Bounds | null) => (area ? [area.left, area.top, area.right, area.bottom] : []);

export function takeScene({ setup, state }: World): Scene {
  const { cells, heights, layers } = state.ground;
  return {
    tick: state.tick,
    tickRate: setup.tickRate,
    ground: {
      ...setup.ground,
      cells: cells.at.slice(),
      heights: heights.count > 0 ? heights.at.slice() : null,
      layers: layers.count > 0 ? layers.at.slice() : null,
    },
    teams: setup.teams,
    weapons: setup.weapons.map(({ name, kind, blast, lockRange, spread }) => ({
      name,
      kind,
      blast,
      lockRange,
      spread,
    })),
    types: setup.types.map(({ name, attackRange }) => ({ name, attackRange })),
    buildings: setup.buildings.map(({ kind, team, at, health }) => ({ kind, team, at, health })),
  };
}

export function takeFrame(world: World, sinceTick: number, options: FrameOptions): Omit<Frame, "debug"> {
  const { setup, state } = world;
  const { area, tracked, density, losses, colors = [] } = options;
  // These decide what memory the kernel writes. Checking them by a schema took 7% of a far frame.
  const sizes = [...sidesOf(area), ...sidesOf(density?.area), (density ?? ANY).texel, (losses ?? ANY).texel];
  if (!sizes.every(Number.isFinite))
    refuseAt([], "the sides of a frame's areas, and its texels, must be finite numbers");
  const { columns, rows, cellSize } = setup.ground;
  const tiles = {
    size: TILE_CELLS * cellSize,
    columns: Math.ceil(columns / TILE_CELLS),
    rows: Math.ceil(rows / TILE_CELLS),
  };
  const packed = tilesUnder(area, tiles);
  Object.assign(state.pictures.sprites, packed, {
    tileSize: tiles.size,
    tileColumns: tiles.columns,
    tileRows: tiles.rows,
  });
  return {
    tick: state.tick,
    tiles,
    packed,
    tanks: takeTanks(world, tracked?.tanks),
    missiles: takeMissiles(world, tracked?.missiles),
    density: density && takeDensity(world, density, colors, options.allocate),
    losses: losses && takeLosses(world, losses.texel, colors),
    buildingHealth: Float32Array.from(state.buildings.health, (parts) => parts / constants.HEALTH_PARTS),
    buildingReload: state.buildings.readyAt.map((tick) => Math.max(tick - state.tick, 0)),
    buildingStrike: state.buildings.hasStrike.slice(),
    patches: changedGround(world, sinceTick),
  };
}

function takeSprites({ state, kernel }: World, pack: "packTanks" | "packMissiles", tracked: number[]) {
  const { sprites } = state.pictures;
  const ids = [...new Set(Int32Array.from(tracked))];
  sprites.tracked.resize(ids.length);
  sprites.tracked.at.set(ids);
  kernel[pack](state.address);
  return {
    count: sprites.count,
    tileStart: sprites.tileStart.at.slice(),
    id: sprites.id.slice(),
    tracked: ids,
    position: new Float32Array(sprites.position.slice().buffer),
    motion: new Int16Array(sprites.motion.slice().buffer),
    look: new Uint8Array(sprites.look.slice().buffer),
  };
}

function takeTanks(world: World, tracked: number[] = []): TankSprites {
  const common = takeSprites(world, "packTanks", tracked);
  const { pose, swing } = world.state.pictures.sprites;
  return { ...common, pose: new Uint16Array(pose.slice().buffer), swing: new Int16Array(swing.slice().buffer) };
}

function takeMissiles(world: World, tracked: number[] = []): MissileSprites {
  const common = takeSprites(world, "packMissiles", tracked);
  const { pose, swing } = world.state.pictures.sprites;
  return { ...common, height: new Float32Array(pose.slice().buffer), climb: new Float32Array(swing.slice().buffer) };
}

function changedGround({ state: { ground } }: World, sinceTick: number): GroundPatch[] {
  const { PATCH } = constants;
  const across = Math.ceil(ground.columns / PATCH);
  const patches: GroundPatch[] = [];
  const changedAt = ground.changedAt.at;
  for (let index = 0; index < changedAt.length; index++) {
    if ((changedAt[index] as number) <= Math.max(sinceTick, 0)) continue;
    const [left, top] = [(index % across) * PATCH, Math.floor(index / across) * PATCH];
    const [columns, rows] = [Math.min(PATCH, ground.columns - left), Math.min(PATCH, ground.rows - top)];
    const cut = <Kind extends Uint8Array | Float32Array>(whole: Kind, piece: Kind): Kind => {
      for (let row = 0; row < rows; row++) {
        const start = (top + row) * ground.columns + left;
        piece.set(whole.subarray(start, start + columns), row * columns);
      }
      return piece;
    };
    const size = columns * rows;
    patches.push({
      left,
      top,
      columns,
      rows,
      cells: cut(ground.cells.at, new Uint8Array(size)),
      layers: ground.layers.count > 0 ? cut(ground.layers.at, new Uint8Array(size)) : null,
      heights: ground.heights.count > 0 ? cut(ground.heights.at, new Float32Array(size)) : null,
    });
  }
  return patches;
}
