import type { BattleStatus, Scene } from "enfilade/browser";
import { element, required, setText } from "../dom.js";
import { formatCount, formatTime } from "../format.js";
import { RateMeter } from "../rates.js";
import { atMostEvery } from "../signal.js";
import type { Viewer } from "../viewer.js";

/** Adds a figure, which other programs can read from `[data-stat=name]`'s `data-value`. */
function stat(name: string, label: string, className = "") {
  const figure = element("b");
  figure.dataset.stat = name;
  const item = element("span", { className, hidden: true }, `${label} `, figure);
  required("#statusbar").append(item);
  return (value: number | string, text = typeof value === "number" ? formatCount(value) : value) => {
    if (figure.dataset.value !== String(value)) figure.dataset.value = String(value);
    item.hidden = value === "";
    setText(figure, text);
  };
}

const milliseconds = (value: number) => `${value.toFixed(1)} ms`;

const rate = (value: number) => (value < 10 ? value.toFixed(1) : formatCount(Math.round(value)));

const RATE_SECONDS = 1;

export function statusBar(viewer: Viewer): void {
  const show = {
    time: stat("time", "Time", "detail"),
    tick: stat("tick", "Tick"),
    hash: stat("hash", "Hash"),
    tanks: stat("tanks", "Tanks"),
    missiles: stat("missiles", "Missiles", "detail"),
    tickRate: stat("tick-rate", "Ticks a second"),
    pictureRate: stat("picture-rate", "Pictures a second"),
    tickTime: stat("tick-time", "Tick time", "detail"),
    frameTime: stat("frame-time", "Frame time", "detail"),
    scriptTime: stat("script-time", "Script", "detail"),
    drawCalls: stat("draw-calls", "Draw calls", "detail"),
    upload: stat("upload", "Upload", "detail"),
    threads: stat("threads", "Threads", "detail"),
  };

  viewer.opened.listen(({ battle }) => show.threads(battle.threads));
  const showStatus = ({ tick, hash, teams, tickMilliseconds }: BattleStatus) => {
    const seconds = tick / (viewer.session?.battle.scene.tickRate ?? 1);
    show.time(seconds, formatTime(seconds));
    show.tick(tick);
    show.hash(hash ?? "");
    show.tanks(teams.reduce((sum, team) => sum + team.alive, 0));
    show.missiles(teams.reduce((sum, team) => sum + team.missiles, 0));
    show.tickTime(tickMilliseconds, milliseconds(tickMilliseconds));
  };
  viewer.statusChanged.listen(showStatus);

  let meter = new RateMeter();
  viewer.drawn.listen(({ picture }) => {
    const isRunning = viewer.session?.battle.status.paused === false;
    if (isRunning) meter.add(picture);
    if (isRunning && (meter.seconds < RATE_SECONDS || !viewer.isTimeForPanels)) return;
    const { ticks, pictures } = meter.rates;
    show.tickRate(isRunning ? ticks : "", rate(ticks));
    show.pictureRate(isRunning ? pictures : "", rate(pictures));
    meter = new RateMeter();
  });
  const restartMeter = () => {
    meter = new RateMeter();
  };
  viewer.opened.listen(restartMeter);
  document.addEventListener("visibilitychange", restartMeter);

  // Averages, because figures that change sixty times a second cannot be read.
  let span = { started: performance.now(), frames: 0, script: 0 };
  const beginSpan = () => {
    span = { started: performance.now(), frames: 0, script: 0 };
  };
  const showAverages = atMostEvery<void>(500, () => {
    const frameTime = (performance.now() - span.started) / span.frames;
    const { drawCalls, uploadedBytes } = viewer.renderer.stats;
    show.frameTime(frameTime, milliseconds(frameTime));
    show.scriptTime(span.script / span.frames, milliseconds(span.script / span.frames));
    show.drawCalls(drawCalls);
    show.upload(uploadedBytes, `${formatCount(Math.round(uploadedBytes / 1000))} kB`);
    beginSpan();
  });
  viewer.opened.listen(beginSpan);
  document.addEventListener("visibilitychange", beginSpan);
  let lastScene: Scene | undefined;
  viewer.drawn.listen((draw) => {
    // A still picture is not drawn again, so it says nothing about the cost of a frame.
    // Nor does a scene's first, which sets up the GPU.
    const isFirst = draw.picture.scene !== lastScene;
    lastScene = draw.picture.scene;
    if (!draw.changed || isFirst) return beginSpan();
    span.frames++;
    span.script += draw.milliseconds;
    if (viewer.isTimeForPanels) showAverages();
  });
}
