// What only one thread can do for a picture, against a one-thread tick of `clash`. It fails if that is over a twentieth,
// as more cores could then not show more pictures. After a build: node bench/pictures.mjs [TANKS…]
import { createBattle, loadScenario, scaleScenario } from "enfilade";
import { runnerImport } from "vite";
import { median, time } from "./timing.mjs";

const MOST_SHARE = 1 / 20;
const [WIDTH, HEIGHT] = [1600, 900];
const [WARM_TICKS, ROUNDS] = [3, 9];
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1e6, 4e6];

/** Frames are asked for as a page asks for them. */
const load = async (path) => (await runnerImport(path, { configFile: false })).module;
const { frameOptions, mapBounds, surveyOptions } = await load("./src/render/detail.ts");
const { TICKS_TO_SURVEY } = await load("./src/browser/frame-feed.ts");

/** Milliseconds: all of a frame, and the part outside jobs that eight threads could share. */
function timeFrame(battle, options) {
  const before = battle.profile.frames.sharedMs;
  const whole = time(() => battle.frame(battle.tick, options));
  return { whole, serial: whole - (battle.profile.frames.sharedMs - before) };
}

const rows = [];
for (const tanks of sizes) {
  const battle = await createBattle(scaleScenario(await loadScenario("clash"), tanks), { threads: 1, profile: true });
  const scene = battle.scene();
  const { right, bottom } = mapBounds(scene);
  const viewOf = (x, zoom) => {
    const [across, down] = [WIDTH / 2 / zoom, HEIGHT / 2 / zoom];
    return { zoom, bounds: { left: x - across, right: x + across, top: bottom / 2 - down, bottom: bottom / 2 + down } };
  };
  const views = {
    "whole map": viewOf(right / 2, HEIGHT / bottom),
    // The costliest: the screen is full of tanks that are just large enough to be drawn singly.
    "tanks fade in": viewOf(right / 4, 1.11),
    "close up": viewOf(right / 4, 12),
  };
  const options = Object.values(views).map((view) => frameOptions(view, scene, tanks));
  battle.step(WARM_TICKS);
  const rounds = Array.from({ length: ROUNDS }, () => ({
    tick: time(() => battle.step()),
    frames: [surveyOptions(scene, tanks), ...options].map((each) => timeFrame(battle, each)),
  }));
  battle.dispose();

  const tick = median(rounds.map(({ tick }) => tick));
  const typical = (index, part) => median(rounds.map(({ frames }) => frames[index][part]));
  // A survey comes once in so many times its own length.
  const ofSurveys = typical(0, "serial") / (TICKS_TO_SURVEY * typical(0, "whole"));
  for (const [index, view] of Object.keys(views).entries()) {
    const [pictureMs, serialMs] = ["whole", "serial"].map((part) => typical(index + 1, part));
    rows.push({ tanks, view, tickMs: tick, pictureMs, serialMs, share: serialMs / tick + ofSurveys });
  }
}
const rounded = ([name, value]) => [name, typeof value === "number" ? Number(value.toFixed(3)) : value];
console.table(rows.map((row) => Object.fromEntries(Object.entries(row).map(rounded))));
const worst = Math.max(...rows.map(({ share }) => share));
console.log(
  `One thread's part, with the surveys', is at most ${worst.toFixed(3)} of a tick; the limit is ${MOST_SHARE}.`,
);
process.exitCode = worst <= MOST_SHARE ? 0 : 1;
