/** What a scenario's agents observe and control in training, unless they are told otherwise. */
import type { Observe } from "../../engine/policies/api.js";
import type { Scenario } from "../../scenario/index.js";
import { createPlan, type Plan } from "../environment/plan.js";
import { missileAgents, tankAgents } from "../environment/tasks.js";
import type { EnvironmentOptions } from "../environment/types.js";

/** Only what the battle has any of. */
function furtherObservations({ setup: { groups, types, weapons, end } }: Plan): Observe {
  const fielded = groups.flatMap(({ type }) => types[type] ?? []);
  const isArmored = fielded.some(({ armor }) => armor.front !== armor.side || armor.side !== armor.rear);
  const ammo = fielded.some((type) => type.weapons.some((weapon) => Number.isFinite(weapons[weapon]?.ammo)));
  return { headings: isArmored, armor: isArmored, ammo, flags: end.capture };
}

export async function withTrainingDefaults(scenario: Scenario, given: EnvironmentOptions): Promise<EnvironmentOptions> {
  const plan = await createPlan(scenario, { policies: given.policies });
  const hasTanks = plan.agents.some(({ id }) => id >= 0);
  const { tickRate, every, ...usual } = hasTanks ? tankAgents : missileAgents;
  const further = hasTanks && given.version !== 0 ? furtherObservations(plan) : {};
  return {
    ...usual,
    observe: { ...usual.observe, ...further },
    ...(given.every === undefined && { tickRate, every }),
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
}
