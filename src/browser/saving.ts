/** The files that a live battle can be saved as. Each shows it as far as its present tick. */
import { encode } from "fast-png";
import { strToU8 } from "fflate";
import { snapshotInSteps } from "../engine/battle.js";
import { framePart, preamble } from "../engine/snapshot/container.js";
import { packJson } from "../engine/snapshot/packing.js";
import { finish } from "../engine/snapshot/steps.js";
import { Tag } from "../recording/tags.js";
import { readHeightmap } from "../scenario/maps/heightmap.js";
import { Cell } from "../scenario/names.js";
import { DEFAULT_CELL_SIZE } from "../scenario/schema/map.js";
import type { Ground } from "../scenario/setup.js";
import type { Timeline } from "./timeline.js";

/** What a scenario takes a heightmap to mean, unless it says otherwise. */
const HEIGHT_SCALE = 32;
const SEA_LEVEL = 4;
const WHITE = 0xffff;

const PROGRESS_STEP = 0.02;

type OnProgress = (share: number) => void;
type Pieces = (Uint8Array | string)[];

/**
 * Buildings belong to the scenario, so their cells are written as ground. The file has no cell size, so a larger cell is
 * written as several of the default size.
 */
function movingAiMap({ columns, rows, cells, cellSize }: Ground): Pieces {
  const times = Math.ceil(cellSize / DEFAULT_CELL_SIZE);
  const [wall, water, ground] = strToU8("@W.");
  const glyphs = cells.map((cell) => (cell === Cell.wall ? wall : cell === Cell.water ? water : ground) as number);
  const lineOf = (row: number) =>
    new Uint8Array(columns * times).map((_, column) => glyphs[row * columns + Math.floor(column / times)] as number);
  const lines = Array.from({ length: rows * times }, (_, row) => [lineOf(Math.floor(row / times)), "\n"]);
  return [`type octile\nheight ${rows * times}\nwidth ${columns * times}\nmap\n`, ...lines.flat()];
}

/** Ground that is too high for white is lowered in proportion. */
function heightmap({ columns, rows, cells, heights }: Ground): Uint8Array {
  const room = HEIGHT_SCALE - SEA_LEVEL;
  const squeeze = room / (heights?.reduce((peak, height) => Math.max(peak, height), room) ?? room);
  const data = Uint16Array.from(cells, (cell, index) => {
    const height = Math.max(heights?.[index] ?? 0, 0) * squeeze;
    return cell === Cell.water ? 0 : Math.min(WHITE, Math.ceil(((height + SEA_LEVEL) / HEIGHT_SCALE) * WHITE));
  });
  return encode({ width: columns, height: rows, data, depth: 16, channels: 1 });
}

/** A heightmap has walls only where it is steep, and no ground above white. */
function survivesAsHeightmap(ground: Ground): boolean {
  if (!ground.heights || ground.cellSize !== DEFAULT_CELL_SIZE) return false;
  const { cells, heights } = readHeightmap(heightmap(ground), "heightmap", {}, DEFAULT_CELL_SIZE);
  const isBuiltOn = (cell: number) => cell === Cell.building || cell === Cell.ruin;
  return (
    ground.cells.every((cell, index) => cell === cells[index] || isBuiltOn(cell)) &&
    ground.heights.every((height, index) => height === heights?.[index])
  );
}

async function recording(timeline: Timeline, onProgress: OnProgress): Promise<Pieces> {
  // The battle may run on during the wait below, so all that is read from it comes first.
  const { battle, history } = timeline;
  const [firstTick, end] = [history.firstTick, battle.tick];
  const part = (tag: string, tick: number, body: Uint8Array) => ({ tick, bytes: framePart(tag, tick, body) });
  const parts = [
    ...[...history.hashes].filter(([tick]) => tick < end).map(([tick, hash]) => part(Tag.hash, tick, strToU8(hash))),
    ...history.keyframeTicks
      .filter((tick) => tick > firstTick && tick < end)
      .map((tick) => part(Tag.keyframe, tick, history.keyframeAt(tick) as Uint8Array)),
    ...history.commandTicks
      .filter((tick) => tick < end)
      .map((tick) => part(Tag.commands, tick, packJson(history.commandsAt(tick)))),
    part(Tag.hash, end, strToU8(battle.hash())),
    part(
      Tag.keyframe,
      end,
      finish(snapshotInSteps(battle, { queue: false }), (share) => onProgress(share / 2)),
    ),
    part(Tag.end, end, new Uint8Array()),
  ];
  if (end > firstTick) {
    parts.unshift(part(Tag.keyframe, firstTick, await timeline.firstKeyframe((share) => onProgress(0.5 + share / 2))));
  }
  parts.unshift(part(Tag.header, firstTick, packJson({ rules: history.rules })));
  return [preamble("recording"), ...parts.sort((a, b) => a.tick - b.tick).map(({ bytes }) => bytes)];
}

const writers = {
  map: ({ battle }) => movingAiMap(battle.scene().ground),
  heightmap: ({ battle }) => [heightmap(battle.scene().ground)],
  snapshot: ({ battle }, onProgress) => [finish(snapshotInSteps(battle, {}), onProgress)],
  recording,
  metrics: ({ battle, history }) => [history.csv(battle)],
} satisfies Record<string, (timeline: Timeline, onProgress: OnProgress) => Pieces | Promise<Pieces>>;

export type SavedKind = keyof typeof writers;

export function savableKinds({ battle }: Timeline): SavedKind[] {
  const { ground } = battle.scene();
  const survivesAsMap = !ground.heights && ground.cellSize % DEFAULT_CELL_SIZE === 0;
  const asGround: SavedKind[] = survivesAsMap ? ["map"] : survivesAsHeightmap(ground) ? ["heightmap"] : [];
  return [...asGround, "snapshot", "recording", "metrics"];
}

export async function saveAs(kind: SavedKind, timeline: Timeline, onProgress: OnProgress): Promise<Blob> {
  if (!Object.hasOwn(writers, kind))
    throw new RangeError(`Cannot save "${kind}". Choose one of: ${Object.keys(writers)}.`);
  let told = 0;
  const tell = (share: number) => {
    if (share < told + PROGRESS_STEP) return;
    told = share;
    onProgress(share);
  };
  return new Blob((await writers[kind](timeline, tell)) as BlobPart[]);
}
