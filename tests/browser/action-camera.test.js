import { expect, onTestFinished, test } from "vitest";
import { createBattle } from "../../dist/index.js";
import { ActionCamera } from "../../src/render/action-camera.ts";
import { Camera } from "../../src/render/camera.ts";

const duel = (count, x, y, type) =>
  [0, 1].map((side) => ({
    type,
    count,
    area: [x - 22 + 24 * side, y - 20, 20, 40],
    heading: 180 * side,
    behavior: "hold",
  }));

test("the action camera goes smoothly to the largest fight, then to the next, and shows the whole map once all is quiet", async () => {
  const [large, small] = [duel(40, 800, 150, "frail"), duel(6, 150, 500, "tough")];
  const types = { frail: { health: 80 }, tough: { health: 1e6, weapons: ["limited"] } };
  const teams = [0, 1].map((side) => ({ groups: [large[side], small[side]] }));
  const weapons = { limited: { base: "shell", ammo: 25, reload: 1.2 } };
  const battle = await createBattle({ map: { size: [1000, 600] }, weapons, types, teams }, { events: true });
  onTestFinished(() => battle.dispose());
  const camera = Object.assign(new Camera(), { viewport: [1000, 600], world: [1000, 600] });
  camera.fit();
  const follower = new ActionCamera(camera);
  const scene = battle.scene();
  const density = { area: { left: 0, top: 0, right: 1000, bottom: 600 }, texel: 8 };
  const views = [];
  for (let survey; battle.tick < 3300; battle.step(2)) {
    if (battle.tick % 16 === 0) survey = battle.frame(battle.tick, { density });
    follower.update({ scene, frame: survey, survey, events: { ...battle.events } }, 1 / 30);
    views.push({ x: camera.x, y: camera.y, zoom: camera.zoom });
  }
  const firstAt = (x, y) => views.findIndex((view) => view.zoom > 7 && Math.hypot(view.x - x, view.y - y) < 25);
  expect(firstAt(800, 150)).toBeGreaterThan(0);
  expect(firstAt(150, 500)).toBeGreaterThan(firstAt(800, 150));
  expect(views.at(-1).zoom).toBeCloseTo(0.97, 2);
  const pixelsMoved = views.slice(1).map(({ x, y, zoom }, at) => Math.hypot(x - views[at].x, y - views[at].y) * zoom);
  expect(Math.max(...pixelsMoved)).toBeLessThan(100);
});
