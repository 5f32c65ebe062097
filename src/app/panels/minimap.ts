import { Cell, type Frame, type LivePicture, type Raster, type Scene } from "enfilade/browser";
import { element } from "../dom.js";
import { sidePanel } from "../modes.js";
import type { Viewer } from "../viewer.js";

const MOST_WIDTH = 246;
const MOST_HEIGHT = 150;
/** A team with at most this many tanks could be missed in the density, so each is marked. */
const FEW = 200;
/** A pixel of ground is the mean of this many cells in it, at random, as a regular choice would make stripes of streets. */
const GROUND_SAMPLES = 12;

const CELL_COLORS = new Map<number, number[]>([
  [Cell.water, [20, 52, 72]],
  [Cell.wall, [92, 95, 98]],
]);
const GROUND_COLOR = [54, 64, 45];

// These canvases are small and often read, which the processor does more cheaply than the GPU.
const contextOf = (canvas = element("canvas")) =>
  canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;

function groundImage({ ground }: Scene, width: number, height: number): ImageData {
  const image = new ImageData(width, height);
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed / 0x7fffffff;
  };
  for (let pixel = 0; pixel < width * height; pixel++) {
    let [red, green, blue] = [0, 0, 0];
    for (let sample = 0; sample < GROUND_SAMPLES; sample++) {
      const column = Math.floor((((pixel % width) + random()) / width) * ground.columns);
      const row = Math.floor(((Math.floor(pixel / width) + random()) / height) * ground.rows);
      const color = CELL_COLORS.get(ground.cells[row * ground.columns + column] ?? 0) ?? GROUND_COLOR;
      red += color[0] ?? 0;
      green += color[1] ?? 0;
      blue += color[2] ?? 0;
    }
    image.data.set([red / GROUND_SAMPLES, green / GROUND_SAMPLES, blue / GROUND_SAMPLES, 255], 4 * pixel);
  }
  return image;
}

/** Every tank counts: each pixel is the mean of a square of that many texels a side. */
function rasterImage({ columns, rows, color }: Raster, side: number): ImageData {
  const image = new ImageData(Math.ceil(columns / side), Math.ceil(rows / side));
  const { data, width, height } = image;
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [left, top] = [(pixel % width) * side, Math.floor(pixel / width) * side];
    let [red, green, blue, fill] = [0, 0, 0, 0];
    for (let row = top; row < Math.min(top + side, rows); row++) {
      const end = 4 * (row * columns + Math.min(left + side, columns));
      for (let at = 4 * (row * columns + left); at < end; at += 4) {
        const level = color[at + 3] as number;
        red += level * (color[at] as number);
        green += level * (color[at + 1] as number);
        blue += level * (color[at + 2] as number);
        fill += level * level;
      }
    }
    if (fill === 0) continue;
    data[4 * pixel] = (255 * red) / fill;
    data[4 * pixel + 1] = (255 * green) / fill;
    data[4 * pixel + 2] = (255 * blue) / fill;
    data[4 * pixel + 3] = 30 + (1.15 * Math.sqrt(fill)) / side;
  }
  return image;
}

/** The whole map with the view marked on it. Pressing on it moves the view. */
export function minimap(viewer: Viewer): void {
  const { camera } = viewer.renderer;
  const canvas = element("canvas", { className: "minimap", ariaLabel: "Minimap", width: MOST_WIDTH, height: 1 });
  const [context, sheet] = [contextOf(canvas), contextOf()];
  if (!context) return;
  sidePanel(["watch", "command"], "Map", canvas);
  let ground = new ImageData(1, 1);
  /** The map as it was last painted, without the view's mark. */
  let painted: { survey: Frame; showsLosses: boolean; image: ImageData } | null = null;
  /** Minimap pixels a world unit. */
  let scale = 1;
  let markedView = "";

  viewer.opened.listen(({ battle: { scene } }) => {
    const { columns, rows, cellSize } = scene.ground;
    const pixelsACell = Math.min(MOST_WIDTH / columns, MOST_HEIGHT / rows);
    scale = pixelsACell / cellSize;
    canvas.width = Math.ceil(columns * pixelsACell);
    canvas.height = Math.ceil(rows * pixelsACell);
    ground = groundImage(scene, canvas.width, canvas.height);
    painted = null;
  });

  function mark(x: number, y: number, team: number, side: number): void {
    context.fillStyle = viewer.session?.colors[team] ?? "";
    context.fillRect(x * scale - side / 2, y * scale - side / 2, side, side);
  }

  function paintRaster(raster: Raster): void {
    const side = Math.max(1, Math.floor(1 / (raster.texel * scale)));
    const image = rasterImage(raster, side);
    Object.assign(sheet.canvas, { width: image.width, height: image.height });
    sheet.putImageData(image, 0, 0);
    const pixel = side * raster.texel * scale;
    context.drawImage(sheet.canvas, 0, 0, image.width * pixel, image.height * pixel);
  }

  function markFewTanks({ count, look, position }: Frame["tanks"]): void {
    const teams = viewer.session?.battle.status.teams ?? [];
    const sides = teams.map(({ alive }) => (alive === 0 || alive > FEW ? 0 : alive < 50 ? 3 : 1.6));
    for (let index = 0, end = sides.some(Boolean) ? count : 0; index < end; index++) {
      const team = look[4 * index] ?? 0;
      const side = look[4 * index + 1] && sides[team];
      if (side) mark(position[2 * index] ?? 0, position[2 * index + 1] ?? 0, team, side);
    }
  }

  function paintMap({ scene, survey }: LivePicture, showsLosses: boolean): ImageData {
    context.putImageData(ground, 0, 0);
    const raster = showsLosses ? survey.losses : survey.density;
    if (raster) paintRaster(raster);
    if (!showsLosses) markFewTanks(survey.tanks);
    for (const [id, { at, team }] of scene.buildings.entries()) if (survey.buildingHealth[id]) mark(...at, team, 3.5);
    for (const [team, { flag }] of scene.teams.entries()) {
      if (!flag) continue;
      const [x, y] = [Math.min(flag[0] * scale, canvas.width - 9), Math.max(flag[1] * scale, 12)];
      const pennant = new Path2D(`M${x},${y}v-11l8,3l-8,3`);
      Object.assign(context, { fillStyle: viewer.session?.colors[team], strokeStyle: "#fff" });
      context.fill(pennant);
      context.stroke(pennant);
    }
    return context.getImageData(0, 0, canvas.width, canvas.height);
  }

  function redraw(picture: LivePicture): void {
    const [{ survey }, showsLosses, view] = [picture, viewer.showsLosses.value, camera.bounds()];
    if (painted?.showsLosses !== showsLosses || (painted.survey !== survey && viewer.isTimeForPanels)) {
      painted = { survey, showsLosses, image: paintMap(picture, showsLosses) };
    } else if (JSON.stringify(view) === markedView) return;
    markedView = JSON.stringify(view);
    context.putImageData(painted.image, 0, 0);
    const [left, top] = [Math.max(view.left * scale, 0.5), Math.max(view.top * scale, 0.5)];
    const right = Math.min(view.right * scale, canvas.width - 0.5);
    context.strokeStyle = "#fffc";
    context.strokeRect(left, top, right - left, Math.min(view.bottom * scale, canvas.height - 0.5) - top);
  }
  viewer.drawn.listen(({ picture }) => ["watch", "command"].includes(viewer.mode.value) && redraw(picture));

  const jump = ({ offsetX, offsetY }: MouseEvent) => {
    viewer.freeCamera();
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
