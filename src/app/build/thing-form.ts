/** The figures of the selected army or building. */
import { type Behavior, type BuildingKind, behaviors, buildingKinds, type GroupInput } from "enfilade/browser";
import { button, row, setText } from "../dom.js";
import { Form, type Option } from "../form.js";
import { BUILDING_NAMES } from "../format.js";
import { schemaAt } from "./schema.js";
import { buildingOf, describe, groupOf, remove, removeStop, setBehavior, spareStop, thingsIn } from "./things.js";
import type { Workshop } from "./workshop.js";

/** A longer list would be no way to find anything. */
const MOST_LISTED = 500;

export const buildingOptions = (): Option[] => buildingKinds.map((kind) => [kind, BUILDING_NAMES[kind]]);

const STOP_NAMES = { at: "tank", waypoints: "waypoint", goal: "goal" };

const heldStop = ({ scenario, selected, stop }: Workshop) => spareStop(groupOf(scenario, selected), stop);

/** Of an army, only the point that was taken hold of, if one was. */
export function removeSelected(workshop: Workshop): void {
  const [{ selected }, stop] = [workshop, heldStop(workshop)];
  if (!selected) return;
  // Nothing stays selected, or a second press would take the whole army.
  workshop.edit((scenario) => {
    [workshop.selected, workshop.stop] = [null, null];
    if (stop) removeStop(groupOf(scenario, selected) ?? {}, stop);
    else remove(scenario, selected);
  });
}

function addGroupFields(form: Form, workshop: Workshop): void {
  const group = () => groupOf(workshop.scenario, workshop.selected);
  const shown = () => Boolean(group());
  const edit = (change: (group: GroupInput) => unknown) =>
    workshop.edit((scenario, selected) => change(groupOf(scenario, selected) ?? {}));
  const assign = (fields: GroupInput) => edit((group) => Object.assign(group, fields));

  form.number("Count", {
    get: () => group()?.count,
    set: (count) => assign({ count }),
    shown: () => shown() && !group()?.at,
    min: 0,
    max: schemaAt(["teams", 0, "groups", 0, "count"]).maximum,
    isWhole: true,
  });
  form.choice("Type", () => [...new Set(["default", ...Object.keys(workshop.scenario?.types ?? {})])], {
    get: () => group()?.type ?? "default",
    set: (type) => assign({ type: type === "default" ? undefined : type }),
    shown,
  });
  form.number("Facing", {
    get: () => group()?.heading,
    set: (heading) => assign({ heading }),
    shown,
    placeholder: () => "every way",
  });
  const hasEnemyFlag = () =>
    workshop.scenario?.teams.some(({ flag }, team) => flag && team !== workshop.selected?.team);
  form.choice("Behaviour", () => behaviors, {
    get: () => group()?.behavior ?? "advance",
    set: (name) =>
      edit((group) =>
        setBehavior(group, name as Behavior, hasEnemyFlag() ?? false, [workshop.grid.width, workshop.grid.height]),
      ),
    shown,
  });
  const dropWaypoint = () => assign({ waypoints: group()?.waypoints?.slice(0, -1) });
  form.add(row(button("Remove the last waypoint", dropWaypoint)), () => (group()?.waypoints?.length ?? 0) > 1);
}

function addBuildingFields(form: Form, workshop: Workshop): void {
  const building = () => buildingOf(workshop.scenario, workshop.selected);
  const shown = () => Boolean(building());
  const assign = (fields: Partial<ReturnType<typeof building>>) =>
    workshop.edit((scenario, selected) => Object.assign(buildingOf(scenario, selected) ?? {}, fields));
  form.choice("Kind", buildingOptions, {
    get: () => building()?.type ?? "",
    set: (type) => assign({ type: type as BuildingKind, manual: undefined, weapon: undefined }),
    shown,
  });
  form.number("Building's health", {
    get: () => building()?.health,
    set: (health) => assign({ health }),
    shown,
    placeholder: () => "500",
  });
  form.check("Launches only on command", {
    get: () => building()?.manual ?? false,
    set: (manual) => assign({ manual: manual || undefined }),
    shown: () => ["silo", "nukeSilo"].includes(building()?.type ?? ""),
  });
}

export function thingForm(workshop: Workshop): Form {
  const form = new Form();
  const options = (): Option[] => {
    const { scenario, selected } = workshop;
    if (!scenario) return [];
    const things = [...thingsIn(scenario).slice(0, MOST_LISTED), ...(selected ? [selected] : [])];
    return [["null", "nothing"], ...new Map(things.map((thing) => [JSON.stringify(thing), describe(scenario, thing)]))];
  };
  form.choice("Selected", options, {
    get: () => JSON.stringify(workshop.selected),
    set: (thing) => workshop.select(JSON.parse(thing)),
  });
  addGroupFields(form, workshop);
  addBuildingFields(form, workshop);
  const removal = button("Remove", () => removeSelected(workshop), "The Delete key");
  form.add(
    row(removal),
    () => workshop.selected !== null,
    () => {
      const stop = heldStop(workshop);
      setText(removal, stop ? `Remove this ${STOP_NAMES[stop.key]}` : "Remove");
    },
  );
  return form;
}
