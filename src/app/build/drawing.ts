/** The draft's armies, buildings, flags and routes, over the battlefield. */
import type { GroupInput, Scenario } from "enfilade/browser";
import type { Pen } from "../overlay.js";
import { type Handle, handlesOf, type Sheet } from "./handles.js";
import {
  areaOf,
  colorsOf,
  describeGroup,
  groupOf,
  isSame,
  middleOf,
  type Stop,
  spareStop,
  type Thing,
  thingsIn,
} from "./things.js";

const RADII: Record<Handle["shape"], number> = { corner: 5, facing: 6, stop: 6, tank: 8, building: 10, flag: 10 };
/** An area that is narrower on screen has a label only while it is selected. */
const LABELLED_PIXELS = 120;

function drawGroup(pen: Pen, group: GroupInput, color: string, isSelected: boolean, sheet: Sheet): void {
  const area = areaOf(group, sheet.world);
  const [x, y, width] = area;
  pen.style(color, { width: isSelected ? 2 : 1, dashed: !isSelected });
  if (group.area || (isSelected && !group.at)) pen.box(area, isSelected ? 0.12 : 0.04);
  const route = group.waypoints
    ? [...group.waypoints, ...group.waypoints.slice(0, 1)]
    : group.goal
      ? [middleOf(area), group.goal]
      : [];
  pen.style(isSelected ? "#fff" : `${color}88`, { dashed: true }).line(route);
  if (isSelected || (group.area && width * sheet.zoom >= LABELLED_PIXELS)) {
    pen.style(isSelected ? "#fff" : color).label(describeGroup(group), [x, y], group.at ? [12, -12] : [8, 17]);
  }
}

export function drawScenario(
  pen: Pen,
  scenario: Scenario,
  selected: Thing | null,
  held: Stop | null,
  sheet: Sheet,
): void {
  const colors = colorsOf(scenario);
  for (const thing of thingsIn(scenario)) {
    const group = groupOf(scenario, thing);
    if (group) drawGroup(pen, group, colors[thing.team] ?? "", isSame(thing, selected), sheet);
  }
  let stops = 0;
  for (const { thing, shape, at, stop } of handlesOf(scenario, selected, sheet)) {
    const group = groupOf(scenario, thing);
    pen.style(isSame(thing, selected) ? "#fff" : (colors[thing.team] ?? ""), { width: 2 });
    const isLoose = shape === "facing" && group?.heading === undefined;
    if (shape === "facing" && group && !isLoose) pen.line([middleOf(areaOf(group, sheet.world)), at]);
    pen.ring(at, RADII[shape], ["corner", "facing", "stop"].includes(shape) && !isLoose ? 0.9 : 0);
    if (isSame(thing, selected) && isSame(stop, spareStop(group, held))) pen.ring(at, RADII[shape] + 4);
    if (shape === "stop") pen.label(group?.waypoints ? String(++stops) : "goal", at, [9, -7]);
    if (shape === "facing") pen.label(isLoose ? "any way" : `${group?.heading}°`, at, [9, 4]);
  }
}
