/** Copies out what the kernel packs for drawing. */
import type { Frame, GroundPatch, Scene, Sprites } from "./frame-types.js";
import { constants } from "./layout/enums.js";
import type { World } from "./world.js";

/** In cells; at most 128 tiles a side on the largest map. */
const TILE_CELLS = 32;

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

export function takeFrame(world: World, sinceTick: number): Omit<Frame, "debug"> {
  const { setup, state, kernel } = world;
  const { sprites } = state;
  const { columns, rows, cellSize } = setup.ground;
  const tiles = {
    size: TILE_CELLS * cellSize,
    columns: Math.ceil(columns / TILE_CELLS),
    rows: Math.ceil(rows / TILE_CELLS),
  };
  Object.assign(sprites, { tileSize: tiles.size, tileColumns: tiles.columns, tileRows: tiles.rows });
  const common = (): Sprites & { look: Uint8Array } => ({
    count: sprites.count,
    tileStart: sprites.tileStart.at.slice(),
    id: sprites.id.slice(),
    position: new Float32Array(sprites.position.slice().buffer),
    motion: new Int16Array(sprites.motion.slice().buffer),
    look: new Uint8Array(sprites.look.slice().buffer),
  });

  kernel.packTanks(state.address);
  const tanks = { ...common(), pose: new Uint16Array(sprites.pose.slice().buffer) };
  kernel.packMissiles(state.address);
  const missiles = { ...common(), height: new Float32Array(sprites.pose.slice().buffer) };
  const buildingHealth = Float32Array.from(state.buildings.health, (parts) => parts / constants.HEALTH_PARTS);
  const buildingReload = Int32Array.from(state.buildings.readyAt, (tick) => Math.max(tick - state.tick, 0));
  const buildingStrike = state.buildings.hasStrike.slice();
  const patches = changedGround(world, sinceTick);
  return { tick: state.tick, tiles, tanks, missiles, buildingHealth, buildingReload, buildingStrike, patches };
}

function changedGround({ state: { ground } }: World, sinceTick: number): GroundPatch[] {
  const { PATCH } = constants;
  const across = Math.ceil(ground.columns / PATCH);
  const patches: GroundPatch[] = [];
  for (const [index, changedAt] of ground.changedAt.at.entries()) {
    if (changedAt <= Math.max(sinceTick, 0)) continue;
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
