/** Reads the orders and the memory that units hold between decisions. */
import { enums } from "../layout/enums.js";
import { atan2 } from "../trigonometry.js";
import type { World } from "../world.js";
import type { HeldOrders } from "./api.js";
import { squadsOf, takesTeam } from "./squads.js";

/** As `SELF_STEERED` in assembly/rules/arms.ts. */
const SELF_STEERED = 0;

/** By squad, and then by id. */
function readMemories({ state: { policies } }: World): Map<number, Float32Array>[] {
  const { units, width } = policies.squads;
  const [ids, floats] = [policies.members.id, policies.memories.at.slice()];
  let [member, float] = [0, 0];
  return Array.from(units, (count, squad) => {
    const memories = new Map<number, Float32Array>();
    for (const end = member + count; member < end; float += width[squad] as number) {
      memories.set(ids[member++] as number, floats.subarray(float, float + (width[squad] as number)));
    }
    return memories;
  });
}

export function readHeldOrders(world: World): HeldOrders[] {
  const { tanks, roster, orders, stops, missiles, policies } = world.state;
  const squads = squadsOf(world.setup);
  const memories = readMemories(world);
  const memoryOf = (squad: number, id: number) => Array.from(memories[squad]?.get(id) ?? []);
  const held: HeldOrders[] = [];

  const { throttle, turn, ownsGun, aimX, aimY, fire } = policies.pilots;
  const [slots, squadOfOrder] = [roster.slot, policies.orders.policy];
  const { order: orderOf, state: stateOf } = tanks;
  const { behavior, firstStop, stops: stopCount } = orders;
  const { x, y } = stops;
  for (let id = 0; id < throttle.length; id++) {
    const slot = slots[id] as number;
    const order = orderOf[slot] as number;
    if (stateOf[slot] === enums.TankState.dead || behavior[order] !== enums.Behavior.policy) continue;
    const squad = squadOfOrder[order] as number;
    const stop = firstStop[order] as number;
    held.push({
      unit: "tank",
      id,
      policy: squads[squad]?.name as string,
      throttle: throttle[id],
      turn: turn[id],
      ...(ownsGun[id] && { aim: Math.fround(atan2(aimY[id] as number, aimX[id] as number)), fire: fire[id] }),
      autoGun: !ownsGun[id],
      autoDrive: stateOf[slot] !== enums.TankState.policy,
      ...(stopCount[order] && { goalX: x[stop], goalY: y[stop] }),
      memory: memoryOf(squad, id),
    });
  }

  const { id: ids, weapon, team, quarry, aimX: ax, aimY: ay } = missiles;
  const guided = Array.from(ids).flatMap((id, row): HeldOrders[] => {
    const squad = squads.find((squad) => squad.weapon === weapon[row] && takesTeam(squad, team[row] as number));
    const steers = quarry[row] === SELF_STEERED;
    if (!squad) return [];
    const steering = steers && { ax: ax[row], ay: ay[row] };
    return [
      { unit: "missile", id, policy: squad.name, ...steering, autoDrive: !steers, memory: memoryOf(squad.number, id) },
    ];
  });
  return held.concat(guided.sort((a, b) => a.id - b.id));
}
