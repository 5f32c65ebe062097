/** A plain picture of a whole battle, drawn without a GPU. */
import type { BattleView } from "../engine/api.js";
import type { Scene } from "../engine/frame-types.js";
import { rgb, teamColors } from "../render/team-colors.js";
import { Cell } from "../scenario/names.js";

type Color = readonly number[];

const GRASS = [52, 68, 44];
const WRECK = [28, 30, 28];
const BARREL = [235, 235, 225];
const cellColors: Record<number, Color> = {
  [Cell.water]: [36, 72, 110],
  [Cell.wall]: [132, 128, 120],
  [Cell.building]: [88, 84, 78],
  [Cell.ruin]: WRECK,
};

class Picture {
  readonly width: number;
  readonly height: number;
  /** Red, green and blue, row by row. */
  readonly pixels: Uint8ClampedArray;
  /** Pixels to a unit of the world. */
  readonly scale: number;

  constructor({ columns, rows, cellSize, cells }: Scene["ground"], size: number) {
    const perCell = size / Math.max(columns, rows);
    // Video encoders want even sides.
    const side = (cells: number) => Math.max(2, 2 * Math.round((cells * perCell) / 2));
    [this.width, this.height, this.scale] = [side(columns), side(rows), perCell / cellSize];
    this.pixels = new Uint8ClampedArray(3 * this.width * this.height);
    const cellAt = (pixel: number, count: number) => Math.min(Math.floor((pixel + 0.5) / perCell), count - 1);
    for (let y = 0; y < this.height; y++) {
      const first = cellAt(y, rows) * columns;
      for (let x = 0; x < this.width; x++) {
        this.#put(x, y, cellColors[cells[first + cellAt(x, columns)] as number] ?? GRASS);
      }
    }
  }

  /** In the world's units, but never too small to see. */
  disc(worldX: number, worldY: number, worldRadius: number, color: Color): void {
    const [x, y, radius] = [worldX * this.scale, worldY * this.scale, Math.max(worldRadius * this.scale, 0.75)];
    for (let row = Math.max(0, Math.floor(y - radius)); row < Math.min(y + radius, this.height); row++) {
      for (let column = Math.max(0, Math.floor(x - radius)); column < Math.min(x + radius, this.width); column++) {
        if ((column + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2 <= radius ** 2) this.#put(column, row, color);
      }
    }
  }

  ray(x: number, y: number, angle: number, length: number, color: Color): void {
    for (let along = 0; along <= length; along += 1 / this.scale) {
      this.disc(x + along * Math.cos(angle), y + along * Math.sin(angle), 0, color);
    }
  }

  #put(x: number, y: number, color: Color): void {
    const at = 3 * (y * this.width + x);
    for (let channel = 0; channel < 3; channel++) this.pixels[at + channel] = color[channel] as number;
  }
}

/** `size` is the longer side, in pixels. A tank darkens as it loses health. */
export function drawBattle(battle: BattleView, size: number): Picture {
  const scene = battle.scene();
  const { cellSize } = scene.ground;
  const { tanks, missiles, buildingHealth } = battle.frame(scene.tick);
  const picture = new Picture(scene.ground, size);
  const colors = teamColors(scene.teams).map(rgb);
  const shade = (team: number, light = 255) => (colors[team] as number[]).map((channel) => channel * light);

  for (const [team, { flag }] of scene.teams.entries()) if (flag) picture.disc(...flag, cellSize, shade(team, 130));
  for (const [id, { at, team }] of scene.buildings.entries()) {
    if (buildingHealth[id]) picture.disc(...at, cellSize / 2, shade(team));
  }
  // Wrecks lie under the living.
  for (const drawsLiving of [false, true]) {
    for (let tank = 0; tank < tanks.count; tank++) {
      const [team = 0, health = 0, size = 0] = tanks.look.subarray(4 * tank, 4 * tank + 3);
      if (health > 0 !== drawsLiving) continue;
      const [x = 0, y = 0] = tanks.position.subarray(2 * tank, 2 * tank + 2);
      const radius = (size / 255) * (cellSize / 2);
      picture.disc(x, y, radius, drawsLiving ? shade(team, 128 + health / 2) : WRECK);
      const barrel = ((tanks.pose[2 * tank + 1] as number) / 65_536) * 2 * Math.PI;
      if (drawsLiving && radius * picture.scale >= 2) picture.ray(x, y, barrel, 1.6 * radius, BARREL);
    }
  }
  for (let missile = 0; missile < missiles.count; missile++) {
    const [x = 0, y = 0] = missiles.position.subarray(2 * missile, 2 * missile + 2);
    picture.disc(x, y, 0.3, shade(missiles.look[4 * missile] as number, 400));
  }
  return picture;
}
