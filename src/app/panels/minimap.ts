import { Cell, type Frame, type LivePicture, type Scene, type TeamStats } from "enfilade/browser";
import { element } from "../dom.js";
import { sidePanel } from "../modes.js";
import { atMostEvery } from "../signal.js";
import type { Viewer } from "../viewer.js";

const MOST_WIDTH = 246;
const MOST_HEIGHT = 150;
/** A sample of this many tanks shows the armies as well as all of them would. Each team has an equal share of it. */
const MOST_DOTS = 2000;

const CELL_COLORS = new Map([
  [Cell.water, [20, 52, 72, 255]],
  [Cell.wall, [92, 95, 98, 255]],
]);
const GROUND_COLOR = [54, 64, 45, 255];

function groundImage({ ground }: Scene, width: number, height: number): ImageData {
  const image = new ImageData(width, height);
  for (let y = 0; y < height; y++) {
    const rowStart = Math.floor(((y + 0.5) / height) * ground.rows) * ground.columns;
    for (let x = 0; x < width; x++) {
      const cell = ground.cells[rowStart + Math.floor(((x + 0.5) / width) * ground.columns)] ?? 0;
      image.data.set(CELL_COLORS.get(cell) ?? GROUND_COLOR, 4 * (y * width + x));
    }
  }
  return image;
}

/** Calls for a sample of each team's living tanks. The smallest team sets how closely the frame is searched. */
function sampleTanks(
  { count, look }: Frame["tanks"],
  teams: TeamStats[],
  use: (index: number, team: number) => void,
): void {
  const living = teams.filter(({ alive }) => alive > 0);
  const gapFor = ({ alive }: TeamStats) => Math.ceil((alive * living.length) / MOST_DOTS);
  const stride = Math.min(...living.map(gapFor));
  const gaps = teams.map(gapFor);
  const owed = teams.map(() => 0);
  for (let index = 0; index < count; index += stride) {
    if (look[4 * index + 1] === 0) continue;
    const team = look[4 * index] ?? 0;
    const isDue = (owed[team] ?? 0) <= 0;
    owed[team] = (owed[team] ?? 0) - stride + (isDue ? (gaps[team] ?? 0) : 0);
    if (isDue) use(index, team);
  }
}

/** The whole map with the view marked on it. Pressing on it moves the view. */
export function minimap(viewer: Viewer): void {
  const { camera } = viewer.renderer;
  const canvas = element("canvas", { className: "minimap", ariaLabel: "Minimap", width: MOST_WIDTH, height: 1 });
  // Thousands of tiny rectangles are cheaper on the processor than as commands to the GPU.
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) return;
  sidePanel(["watch", "command"], "Map", canvas);
  let ground = new ImageData(1, 1);
  /** Minimap pixels a world unit. */
  let scale = 1;
  let isStale = true;

  viewer.opened.listen(({ battle: { scene } }) => {
    const { columns, rows, cellSize } = scene.ground;
    const pixelsACell = Math.min(MOST_WIDTH / columns, MOST_HEIGHT / rows);
    scale = pixelsACell / cellSize;
    canvas.width = Math.ceil(columns * pixelsACell);
    canvas.height = Math.ceil(rows * pixelsACell);
    ground = groundImage(scene, canvas.width, canvas.height);
  });

  const redraw = atMostEvery(200, ({ scene, frame: { tanks, buildingHealth } }: LivePicture) => {
    isStale = false;
    const mark = (x: number, y: number, team: number, side: number) => {
      context.fillStyle = viewer.session?.colors[team] ?? "";
      context.fillRect(x * scale - side / 2, y * scale - side / 2, side, side);
    };
    context.putImageData(ground, 0, 0);
    const teams = viewer.session?.battle.status.teams ?? [];
    sampleTanks(tanks, teams, (index, team) => {
      const side = (teams[team]?.alive ?? 0) < 50 ? 3 : 1.6;
      mark(tanks.position[2 * index] ?? 0, tanks.position[2 * index + 1] ?? 0, team, side);
    });
    for (const [id, { at, team }] of scene.buildings.entries()) if (buildingHealth[id]) mark(...at, team, 3.5);
    for (const [team, { flag }] of scene.teams.entries()) {
      if (!flag) continue;
      const [x, y] = [Math.min(flag[0] * scale, canvas.width - 9), Math.max(flag[1] * scale, 12)];
      const pennant = new Path2D(`M${x},${y}v-11l8,3l-8,3`);
      Object.assign(context, { fillStyle: viewer.session?.colors[team], strokeStyle: "#fff" });
      context.fill(pennant);
      context.stroke(pennant);
    }

    const view = camera.bounds();
    const [left, top] = [Math.max(view.left * scale, 0.5), Math.max(view.top * scale, 0.5)];
    const right = Math.min(view.right * scale, canvas.width - 0.5);
    context.strokeStyle = "#fffc";
    context.strokeRect(left, top, right - left, Math.min(view.bottom * scale, canvas.height - 0.5) - top);
  });
  viewer.drawn.listen(({ picture, changed }) => {
    isStale ||= changed;
    if (isStale && ["watch", "command"].includes(viewer.mode.value)) redraw(picture);
  });

  const jump = ({ offsetX, offsetY }: MouseEvent) => {
    viewer.following.value = false;
    camera.lookAt([offsetX / scale, offsetY / scale]);
  };
  // A finger that slides is scrolling the panel, so only its tap counts.
  const steer = (event: PointerEvent) => {
    if (event.buttons !== 1 || event.pointerType === "touch") return;
    canvas.setPointerCapture(event.pointerId);
    jump(event);
  };
  canvas.addEventListener("click", jump);
  canvas.addEventListener("pointerdown", steer);
  canvas.addEventListener("pointermove", steer);
}
