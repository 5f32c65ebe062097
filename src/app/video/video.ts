/** Films the battlefield. The battle is stepped for each frame, so the film is smooth however slow the device is. */
import type { LiveBattle } from "enfilade/browser";
import { BufferTarget, CanvasSource, getFirstEncodableVideoCodec, Mp4OutputFormat, Output, Quality } from "mediabunny";
import { addCard } from "../cards.js";
import { button, element } from "../dom.js";
import { download } from "../download.js";
import { formatTime } from "../format.js";
import type { Viewer } from "../viewer.js";

const FRAMES_A_SECOND = 30;
/** The film is held in memory until it is saved. */
const MOST_FRAMES = 10 * 60 * FRAMES_A_SECOND;
const MOST_PIXELS = 1920 * 1080;
const FLAT_OUT_SPEED = 16;
/** More than sums of fractions of a tick can be off by. */
const ROUNDING = 1e-6;

interface Take {
  battle: LiveBattle;
  lastTick: number;
  signal: AbortSignal;
  onProgress(seconds: number): void;
}

/** Encoders want even sides. */
function filmSize({ width, height }: HTMLCanvasElement) {
  const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (width * height)));
  const side = (pixels: number) => 2 * Math.max(1, Math.floor((pixels * scale) / 2));
  return { width: side(width), height: side(height) };
}

/** `use` is called in the task that drew, as only then can a WebGL canvas be read. */
function afterNextDraw(viewer: Viewer, use = () => {}): Promise<void> {
  return new Promise((resolve) => {
    const stopListening = viewer.drawn.listen(() => {
      stopListening();
      use();
      resolve();
    });
  });
}

/** If the canvas has changed shape, its middle fills the frame. */
function copy(from: HTMLCanvasElement, context: CanvasRenderingContext2D): void {
  const to = context.canvas;
  const scale = Math.max(to.width / from.width, to.height / from.height);
  const [width, height] = [from.width * scale, from.height * scale];
  context.drawImage(from, (to.width - width) / 2, (to.height - height) / 2, width, height);
}

/** From the tick on show. It ends early, with what it has, if the battle ends or fails, or another is opened. */
async function film(viewer: Viewer, { battle, lastTick, signal, onProgress }: Take): Promise<Blob> {
  const size = filmSize(viewer.canvas);
  const quality = new Quality("very-high");
  // WebKitGTK 2.50 crashes if it is asked about an encoder before anything has started its media library. This does.
  element("video").canPlayType("video/mp4");
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "av1"], { ...size, quality });
  const context = element("canvas", size).getContext("2d");
  if (!codec || !context)
    throw new Error("This browser cannot make a video here. That needs WebCodecs, and HTTPS or localhost.");
  const output = new Output({ format: new Mp4OutputFormat(), target: new BufferTarget() });
  const frames = new CanvasSource(context.canvas, { codec, quality });
  output.addVideoTrack(frames, { frameRate: FRAMES_A_SECOND });
  await output.start();

  const hadEnded = battle.status.outcome !== null;
  const clock = { blend: 1, seconds: 0, needsDraw: false };
  viewer.film = clock;
  /** In ticks. A frame of the film that falls between two is drawn between them. */
  let time = battle.status.tick;
  for (let frame = 0; frame < MOST_FRAMES && battle === viewer.session?.battle; frame++) {
    Object.assign(clock, { blend: Math.min(Math.max(time - battle.status.tick + 1, 0), 1), needsDraw: true });
    await afterNextDraw(viewer, () => copy(viewer.canvas, context));
    await frames.add(frame / FRAMES_A_SECOND, 1 / FRAMES_A_SECOND);
    onProgress(frame / FRAMES_A_SECOND);
    const { tick, outcome, fault } = battle.status;
    const isOver = tick >= lastTick || (outcome && !hadEnded && lastTick === Infinity);
    if (signal.aborted || fault || (isOver && time > tick - ROUNDING)) break;
    // The camera moves first, so that the next frame is packed for its new view.
    clock.seconds = 1 / FRAMES_A_SECOND;
    if (viewer.followsAction.value) await afterNextDraw(viewer);
    // The user may have moved the battle meanwhile.
    if (Math.abs(time - tick) > 1) time = tick;
    time += (Math.min(viewer.speed.value, FLAT_OUT_SPEED) * battle.scene.tickRate) / FRAMES_A_SECOND;
    const ticks = isOver ? 0 : Math.max(Math.min(Math.ceil(time - ROUNDING), lastTick) - tick, 0);
    const hasFailed = await battle.step(ticks).catch(() => true);
    if (hasFailed) break;
  }
  await output.finalize();
  return new Blob([output.target.buffer ?? new ArrayBuffer(0)]);
}

let card: HTMLElement | undefined;
let isFilming = false;

/** Asks what to film, films it and saves it. */
export function offerVideo(viewer: Viewer, name: string): void {
  if (isFilming || !viewer.session) return;
  const { timeline } = viewer.session.battle.status;
  const stopping = new AbortController();
  const text = element("span", { role: "status" }, "Film this view, at the chosen speed:");
  const stop = Object.assign(
    button("Stop and save", () => stopping.abort()),
    { hidden: true },
  );

  async function shoot(isWhole: boolean): Promise<void> {
    const battle = viewer.session?.battle;
    if (!battle) return;
    isFilming = true;
    for (const control of own.querySelectorAll("button")) control.hidden = control !== stop;
    try {
      viewer.putDownTool();
      await battle.pause();
      const { firstTick, lastTick } = battle.status.timeline;
      if (isWhole) await battle.seek(firstTick);
      const onProgress = (seconds: number) => text.replaceChildren(`Filming: ${formatTime(seconds)}`);
      download(
        name,
        await film(viewer, { battle, lastTick: isWhole ? lastTick : Infinity, signal: stopping.signal, onProgress }),
      );
    } finally {
      isFilming = false;
      viewer.film = null;
      own.remove();
    }
  }

  const soFar = button("The battle so far", () => viewer.attempt(shoot(true)));
  soFar.disabled = timeline.lastTick === timeline.firstTick;
  const own = addCard(
    "video",
    text,
    soFar,
    button("From here on", () => viewer.attempt(shoot(false))),
    stop,
  );
  own.hidden = false;
  card?.remove();
  card = own;
}
