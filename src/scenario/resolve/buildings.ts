import type { Report } from "../../input/errors.js";
import type { Path } from "../../input/path.js";
import { pathText, quote } from "../../input/wording.js";
import { BUILDING_SIDE, extentText, type Footprint, footprintAt, type Grid } from "../maps/grid.js";
import { weaponKinds } from "../names.js";
import type { BuildingInput, TeamInput } from "../schema/team.js";
import type { Building, Weapon } from "../setup.js";
import { weaponTraits } from "../weapon-traits.js";
import { findNamed, thousandths } from "./values.js";

const DEFAULT_HEALTH = 500;

function findWeapon({ type, weapon: name }: BuildingInput, weapons: Weapon[], path: Path, report: Report): number {
  const fired = weaponKinds.filter((kind) => weaponTraits[kind].carrier === type);
  if (name === undefined) return weapons.findIndex((weapon) => weapon.kind === fired[0]);
  const index = findNamed(weapons, "weapon", name, path, report);
  const kind = weapons[index]?.kind;
  if (kind && !fired.includes(kind)) {
    const allowed = fired.length > 0 ? `only weapons with the base ${fired.map(quote).join(" or ")}` : "nothing";
    report(path, `${quote(name)} has the base ${quote(kind)}, but the type ${quote(type)} fires ${allowed}`);
  }
  return index;
}

/** Marks the cells as `owner`'s, and returns 0, or the first other owner that it meets. */
function claim(owners: Uint32Array, columns: number, { left, right, top, bottom }: Footprint, owner: number): number {
  for (let row = top; row <= bottom; row++) {
    for (let cell = row * columns + left; cell <= row * columns + right; cell++) {
      const other = owners[cell];
      if (other) return other;
      owners[cell] = owner;
    }
  }
  return 0;
}

function checkSites(buildings: Building[], paths: Path[], grid: Grid, report: Report): void {
  const owners = new Uint32Array(grid.columns * grid.rows);
  buildings.forEach(({ at, footprint }, id) => {
    const path = [...(paths[id] ?? []), "at"];
    const subject = `a building ${BUILDING_SIDE} units square at ${quote(at)}`;
    const { left, right, top, bottom } = footprint;
    if (left < 0 || top < 0 || right >= grid.columns || bottom >= grid.rows) {
      report(path, `${subject} is not wholly inside ${extentText(grid)}`);
      return;
    }
    const other = paths[claim(owners, grid.columns, footprint, id + 1) - 1];
    if (other) report(path, `${subject} shares a cell with ${pathText(other)}; move them apart`);
  });
}

/** With no grid, as when the map could not be read, all is checked but where they stand. */
export function resolveBuildings(teams: TeamInput[], weapons: Weapon[], grid: Grid | null, report: Report): Building[] {
  const paths: Path[] = [];
  const buildings = teams.flatMap(({ buildings = [] }, team) =>
    buildings.map((input, index): Building => {
      const path = ["teams", team, "buildings", index];
      paths.push(path);
      return {
        team,
        kind: input.type,
        at: [...input.at],
        health: thousandths(input.health ?? DEFAULT_HEALTH),
        manual: input.manual ?? false,
        weapon: findWeapon(input, weapons, [...path, "weapon"], report),
        footprint: footprintAt(input.at, grid?.cellSize ?? 1),
      };
    }),
  );
  if (grid && buildings.length > 0) checkSites(buildings, paths, grid, report);
  return buildings;
}
