import { createRenderer, startBattle } from "enfilade/browser";

const SQUAD = 60;
const scenario = {
  map: { size: [200, 120] },
  teams: [
    { name: "red", groups: [{ count: SQUAD, area: [10, 40, 30, 40], heading: 0, behavior: "hold" }] },
    { name: "blue", groups: [{ count: 40, area: [120, 10, 70, 100], behavior: "wander" }] },
  ],
};

const canvas = document.querySelector("canvas");
const renderer = createRenderer(canvas);
const battle = await startBattle(scenario, {
  onStatus({ teams, outcome }) {
    const strengths = teams.map(({ name, alive }) => `${name}: ${alive}`).join(", ");
    document.querySelector("output").value = outcome ? `Winner: ${outcome.winner ?? "nobody"}` : strengths;
  },
});

// Ids count up from 0 in the order written, so the first ones are red's.
const squad = Array.from({ length: SQUAD }, (_, id) => id);
canvas.addEventListener("click", ({ offsetX, offsetY }) => {
  if (renderer.controls.dragged) return;
  const goal = renderer.toWorld([offsetX, offsetY]);
  battle.command({ type: "order", tanks: squad, behavior: "goal", goal }).catch((error) => alert(error.message));
});

requestAnimationFrame(function draw() {
  renderer.draw(battle.read());
  requestAnimationFrame(draw);
});
