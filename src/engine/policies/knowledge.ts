/** What a policy may know of its battle besides its observations: the figures of types and weapons, and the ground. */
import type { Setup, Weapon } from "../../scenario/setup.js";
import { radians } from "../install.js";

import { cos, sin } from "../trigonometry.js";
import type { World } from "../world.js";
import type { GroundQueries, TypeFigures, WeaponFigures } from "./api.js";

const { freeze } = Object;

export function figuresOf({ tickRate, ...setup }: Setup): {
  types: readonly TypeFigures[];
  weapons: readonly WeaponFigures[];
} {
  const weapons = setup.weapons.map(
    ({ name, kind, speed, damage, ammo, lockRange, steer, blast, ...weapon }: Weapon) => {
      const durations = { reload: weapon.reloadTicks / tickRate, fuel: weapon.fuelTicks / tickRate };
      return freeze({
        name,
        kind,
        speed,
        damage,
        ammo,
        lockRange,
        steer,
        blast,
        ...durations,
        spread: radians(weapon.spread),
      });
    },
  );
  const types = setup.types.map(({ name, health, radius, speed, attackRange, ...type }) =>
    freeze({
      ...{ name, health, radius, speed, attackRange },
      turnRate: radians(type.turnRate),
      sight: freeze({ range: type.sight.range, angle: radians(type.sight.angle), noise: type.sight.noise }),
      radio: freeze({ ...type.radio }),
      armor: freeze({ ...type.armor }),
      weapons: freeze(type.weapons.map((index) => weapons[index] as WeaponFigures)),
    }),
  );
  return { types: freeze(types), weapons: freeze(weapons) };
}

/** `world` throws outside a decision, when the battle's memory may be another's. */
export function groundQueries({ ground: { columns, rows, cellSize } }: Setup, world: () => World): GroundQueries {
  return freeze({
    columns,
    rows,
    cellSize,
    cellAt(x: number, y: number) {
      const { kernel, state } = world();
      return kernel.cellUnder(state.address, x, y);
    },
    lineOfSight(ax: number, ay: number, bx: number, by: number) {
      const { kernel, state } = world();
      return kernel.lineOfSight(state.address, ax, ay, bx, by) !== 0;
    },
    ray(x: number, y: number, angle: number, range = (columns + rows) * cellSize) {
      const { kernel, state } = world();
      return kernel.distanceToWall(state.address, x, y, cos(angle), sin(angle), range);
    },
  });
}
