import type { TeamStats } from "enfilade/browser";
import { element, setText } from "../dom.js";
import { counted, formatCount } from "../format.js";
import { sidePanel } from "../modes.js";
import { atMostEvery } from "../signal.js";
import type { Viewer } from "../viewer.js";
import { StrengthChart } from "./strength-chart.js";

function teamRow(name: string, color: string) {
  const buildings = element("span", { className: "muted" });
  const tanks = element("span");
  const label = element("span", { className: "team-name", title: name }, name);
  const row = element("div", { className: "team" }, label, buildings, tanks, element("div", { className: "team-bar" }));
  row.style.setProperty("--team", color);
  let mostHealth = 0;
  const update = (team: TeamStats) => {
    mostHealth = Math.max(mostHealth, team.health);
    row.style.setProperty("--share", `${((100 * team.health) / (mostHealth || 1)).toFixed(1)}%`);
    setText(tanks, formatCount(team.alive));
    setText(buildings, team.buildings > 0 ? counted(team.buildings, "building") : "");
  };
  return { row, update };
}

/** Each team's living tanks, with a bar for their health, and a chart over time. */
export function strength(viewer: Viewer): void {
  const list = element("div");
  const plot = element("div", { className: "strength-chart" });
  sidePanel(["watch", "command"], "Tanks alive", list, plot);
  const chart = new StrengthChart(plot);
  let rows: ReturnType<typeof teamRow>[] = [];
  let isStale = false;
  let isAsking = false;

  const redraw = atMostEvery<void>(300, async () => {
    const battle = viewer.session?.battle;
    if (!battle || plot.clientWidth === 0) return;
    [isStale, isAsking] = [false, true];
    // A battle that has died has said so already.
    const strengths = await battle.strengths().catch(() => null);
    isAsking = false;
    if (strengths && battle === viewer.session?.battle) chart.show(strengths, battle.status.tick);
  });

  viewer.opened.listen(({ battle, colors }) => {
    rows = battle.scene.teams.map(({ name }, team) => teamRow(name, colors[team] ?? ""));
    list.replaceChildren(...rows.map(({ row }) => row));
    chart.reset(colors, battle.scene.tickRate);
  });
  viewer.statusChanged.listen((status) => {
    for (const [index, team] of status.teams.entries()) rows[index]?.update(team);
    isStale = true;
  });
  viewer.drawn.listen(() => {
    if (isStale && !isAsking) redraw();
  });
}
