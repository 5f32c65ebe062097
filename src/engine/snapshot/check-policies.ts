/** Refuses policy tables that do not agree with the tanks and orders, since the kernel reads them by id unchecked. */
import { constants, enums, TankState } from "../layout/enums.js";
import { policyLimits } from "../policies/check.js";
import { squadsOf } from "../policies/squads.js";
import { refuse } from "./container.js";
import { type Image, policyTables, rowsOf } from "./image.js";
import { checkRanges, refuseValue } from "./ranges.js";

export function checkPolicies(image: Image): void {
  checkRanges(image, policyTables);
  checkPilots(image);
  checkMemories(image);
}

function checkPilots({ setup, tables }: Image): void {
  const { tanks, orders, "policies.orders": named, "policies.pilots": pilots, "policies.messages": messages } = tables;
  const isPolicy = (order: number) => orders.behavior[order] === enums.Behavior.policy;
  for (let order = 0; order < rowsOf(orders); order++) {
    if (isPolicy(order) && setup.policies[named.policy[order] ?? -1] === undefined) {
      refuseValue("orders", order, "behavior", "it names no policy of the scenario");
    }
  }
  if (rowsOf(named) > rowsOf(orders) || rowsOf(pilots) > rowsOf(tanks)) {
    refuse("the snapshot has policies for orders or tanks that do not exist");
  }
  if (rowsOf(messages) > rowsOf(pilots) * constants.RADIO_WIDTH) refuse("the snapshot has messages that no tank sent");
  for (let id = 0; id < tanks.id.length; id++) {
    const hasPolicy = isPolicy(tanks.order[id] as number);
    if (hasPolicy && id >= pilots.said.length) refuseValue("tanks", id, "order", "its policy's orders are missing");
    if (!hasPolicy && tanks.state[id] === TankState.policy) refuseValue("tanks", id, "state", "it has no policy");
    if (pilots.said[id] && (id + 1) * constants.RADIO_WIDTH > messages.at.length) {
      refuseValue("policies.pilots", id, "said", "its message is missing");
    }
  }
}

function checkMemories({ setup, tables }: Image): void {
  const { units, width } = tables["policies.squads"];
  if (units.length > squadsOf(setup).length || width.some((floats) => floats < 0 || floats > policyLimits.memory)) {
    refuse("the snapshot has memories that none of its policies could keep");
  }
  const members = units.reduce((sum, count) => sum + count, 0);
  const floats = units.reduce((sum, count, squad) => sum + count * (width[squad] as number), 0);
  if (members !== rowsOf(tables["policies.members"]) || floats !== rowsOf(tables["policies.memories"])) {
    refuse("the snapshot's memories do not agree with its squads");
  }
}
