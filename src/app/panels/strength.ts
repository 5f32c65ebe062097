import type { LiveBattle, SwarmCourse, TeamStats } from "enfilade/browser";
import { element, setText } from "../dom.js";
import { counted, formatCount } from "../format.js";
import { sidePanel } from "../modes.js";
import { atMostEvery } from "../signal.js";
import type { Viewer } from "../viewer.js";
import { chartChoice } from "./chart-choice.js";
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

/** Each team's living tanks, with a bar for their health, and a chart over time of those or of a measure of its swarm. */
export function strength(viewer: Viewer): void {
  const list = element("div");
  const plot = element("div", { className: "strength-chart" });
  const choice = chartChoice(() => {
    isStale = true;
  });
  sidePanel(["watch", "command"], "Tanks alive", list, plot, choice.element);
  const chart = new StrengthChart(plot);
  let rows: ReturnType<typeof teamRow>[] = [];
  let isStale = false;
  let isAsking = false;
  /** The battle whose swarms are being sampled. */
  let measured: LiveBattle | undefined;

  /** Null while the chart is out of sight, where it has the battle sample nothing. */
  async function courseOf(battle: LiveBattle): Promise<SwarmCourse | null> {
    const isShown = plot.clientWidth > 0;
    const measure = isShown ? choice.chosen() : null;
    const wasMeasured = measured === battle;
    measured = measure ? battle : undefined;
    if (measure) return battle.swarms(measure);
    if (wasMeasured) await battle.swarms(null);
    return isShown ? battle.strengths().then(({ ticks, alive }) => ({ ticks, values: alive })) : null;
  }

  const redraw = atMostEvery<void>(300, async () => {
    const battle = viewer.session?.battle;
    if (!battle) return;
    [isStale, isAsking] = [plot.clientWidth === 0, true];
    // A battle that has died has said so already.
    const course = await courseOf(battle).catch(() => null);
    isAsking = false;
    if (course && battle === viewer.session?.battle) chart.show(course, battle.status.tick);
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
