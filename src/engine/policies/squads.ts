import type { Setup } from "../../scenario/setup.js";
import { enums } from "../layout/enums.js";
import type { World } from "../world.js";

/** The units that one call of a policy decides for: the tanks that name it, or the missiles of a weapon of its name. */
export interface Squad {
  readonly number: number;
  readonly name: string;
  /** The missiles' weapon, or -1 for tanks. */
  readonly weapon: number;
}

/** Squads of tanks come first, and have the number of their policy. */
export function squadsOf({ policies, weapons }: Pick<Setup, "policies" | "weapons">): Squad[] {
  const guided = weapons.flatMap(({ name, guidance }, weapon) => (guidance === "policy" ? [{ name, weapon }] : []));
  return [...policies.map((name) => ({ name, weapon: -1 })), ...guided].map((squad, number) => ({ ...squad, number }));
}

/** Whether any tank has the squad's policy, or can carry its missiles. */
export function isInUse({ setup, state: { orders, policies } }: World, { number, weapon }: Squad): boolean {
  if (weapon >= 0) return setup.types.some((type) => type.weapons.includes(weapon));
  const { behavior, tanks } = orders;
  return policies.orders.policy.some(
    (policy, order) => policy === number && behavior[order] === enums.Behavior.policy && tanks[order] !== 0,
  );
}
