import type { TeamStats } from "enfilade/browser";
import { element, setText, sidePanel } from "../dom.js";
import { formatCount } from "../format.js";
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
    setText(buildings, team.buildings > 0 ? `${team.buildings} building${team.buildings > 1 ? "s" : ""}` : "");
  };
  return { row, update };
}

/** Each team's living tanks, with a bar for their health, and a chart over time. */
export function strength(viewer: Viewer): void {
  const list = element("div");
  const plot = element("div");
  sidePanel("Tanks alive", list, plot);
  const chart = new StrengthChart(plot);
  let rows: ReturnType<typeof teamRow>[] = [];

  viewer.opened.listen(({ battle, colors }) => {
    rows = battle.scene.teams.map(({ name }, team) => teamRow(name, colors[team] ?? ""));
    list.replaceChildren(...rows.map(({ row }) => row));
    chart.reset(colors, battle.scene.tickRate);
  });
  viewer.statusChanged.listen((status) => {
    for (const [index, team] of status.teams.entries()) rows[index]?.update(team);
    if (status.timeline.seeking === null) chart.record(status);
  });
}
