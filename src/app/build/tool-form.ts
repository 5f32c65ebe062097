/** The tools, and the team that they work for. */
import type { BuildingKind, Scenario } from "enfilade/browser";
import { button, element, note, row } from "../dom.js";
import { Form, property } from "../form.js";
import { buildingOptions } from "./thing-form.js";
import { teamName } from "./things.js";
import type { BuildTool, Workshop } from "./workshop.js";

const MOST_TEAMS = 16;
const TEAM_NAMES = ["red", "blue", "yellow", "green", "white", "purple", "magenta", "lime", "pink"];

const TOOLS: Record<BuildTool, [label: string, hint: string]> = {
  move: ["Move", "Drag an army, its corners or its facing, a building, a flag or a waypoint."],
  army: ["Army", "Drag out an army, or click for one tank."],
  building: ["Building", "Click where it is to stand."],
  flag: ["Flag", "Click where the team's flag is to stand."],
  goal: ["Goal", "Click where the selected army is to go."],
  waypoint: ["Waypoint", "Click each point of the selected army's patrol."],
  wall: ["Wall", "Drag to paint walls, which stop tanks, sight and shots."],
  water: ["Water", "Drag to paint water, which stops only tanks."],
  ground: ["Erase", "Drag to turn walls and water into open ground."],
};

/** A name that is not among those. */
export function unusedName(taken: string[], stem: string, wishes: string[] = []): string {
  const numbered = taken.map((_, index) => `${stem}${taken.length + 1 + index}`);
  return [...wishes, ...numbered, `${stem}${2 * taken.length + 1}`].find((name) => !taken.includes(name)) as string;
}

function addTeamFields(form: Form, workshop: Workshop): void {
  const names = () => workshop.scenario?.teams.map((_, team) => teamName(workshop.scenario as Scenario, team)) ?? [];
  form.choice("Team", () => names().map((name, team) => [String(team), name]), {
    get: () => String(workshop.team),
    set(team) {
      workshop.team = Number(team);
      workshop.select(null);
    },
  });
  form.text("Its name", {
    get: () => names()[workshop.team] ?? "",
    set: (name, { team } = workshop) => workshop.edit(({ teams }) => Object.assign(teams[team] ?? {}, { name })),
  });
  const add = button("Add a team", () =>
    workshop.edit(({ teams }) => {
      workshop.team = teams.push({ name: unusedName(names(), "team", TEAM_NAMES) }) - 1;
    }),
  );
  const drop = button("Remove the team", () => {
    const { team } = workshop;
    workshop.selected = null;
    workshop.edit(({ teams }) => teams.splice(team, 1));
  });
  form.add(row(add, drop), undefined, () => {
    add.disabled = names().length >= MOST_TEAMS;
    drop.disabled = names().length <= 1;
  });
}

export function toolForm(workshop: Workshop): Form {
  const form = new Form();
  const buttons = (Object.keys(TOOLS) as BuildTool[]).map((tool) => ({
    tool,
    control: button(TOOLS[tool][0], () => workshop.take(tool), TOOLS[tool][1]),
  }));
  const hint = note();
  form.add(element("div", { className: "tools palette" }, ...buttons.map(({ control }) => control)), undefined, () => {
    const needsArmy = (tool: BuildTool) =>
      (tool === "goal" || tool === "waypoint") && workshop.selected?.kind !== "groups";
    if (needsArmy(workshop.tool)) workshop.tool = "move";
    for (const { tool, control } of buttons) {
      Object.assign(control, { ariaPressed: String(tool === workshop.tool), disabled: needsArmy(tool) });
    }
    hint.textContent = workshop.remark || TOOLS[workshop.tool][1];
  });
  form.add(hint);
  form.choice("Building", buildingOptions, {
    get: () => workshop.buildingKind,
    set: (kind) => Object.assign(workshop, { buildingKind: kind as BuildingKind }),
    shown: () => workshop.tool === "building",
  });
  const isPainting = () => ["wall", "water", "ground"].includes(workshop.tool);
  form.number("Brush, in cells", { ...property(workshop, "brush"), shown: isPainting, min: 1, max: 64, isWhole: true });
  addTeamFields(form, workshop);
  return form;
}
