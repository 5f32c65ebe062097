/** The parts of the user's battle that a network can play. Each goes by the name of its policy. */
import { handToBuiltInRules, holdersOf, type Network, type Scenario } from "enfilade/browser";
import { setBehavior, teamName } from "../build/things.js";
import type { Session } from "../session.js";
import { isForMissiles } from "./network-shelf.js";

const tanksOf = (scenario: Scenario, policy: string) =>
  scenario.teams.find((_, index) => teamName(scenario, index) === policy)?.groups ?? [];

/** Those that wait for a policy come first, and then those that have one. */
export function armiesIn(session: Session | null): string[] {
  const { scenario, battle } = session ?? {};
  const holders = scenario ? holdersOf(scenario) : undefined;
  const isHeld = ({ name, units }: { name: string; units: number }) => holders?.has(name) ?? units > 0;
  const all = battle?.status.policies ?? [];
  const others = all.filter((army) => !isHeld(army) && (!scenario || tanksOf(scenario, army.name).length > 0));
  const held = all.filter(isHeld).sort((a, b) => Number(a.isGiven) - Number(b.isGiven));
  return [...held, ...others].map(({ name }) => name);
}

/** A copy in which that network decides for those policies. */
export function withNetwork(scenario: Scenario, policies: string[], file: string): Scenario {
  const given = Object.fromEntries(policies.map((name) => [name, { file }]));
  return { ...structuredClone(scenario), networks: { ...scenario.networks, ...given } };
}

/** A copy in which that policy is obeyed. If nobody obeys it yet, all of that team will. */
export function enlisted(given: Scenario, policy: string): Scenario {
  const scenario = structuredClone(given);
  for (const group of holdersOf(scenario).has(policy) ? [] : tanksOf(scenario, policy)) {
    delete group.policy;
    setBehavior(group, "policy", false, [0, 0]);
  }
  return scenario;
}

export const isNetworkSource = (source = "") => source.startsWith("data:");

/** The address of the network that the army has: one that was dropped on the battle, or the scenario's. */
export function networkOfArmy({ policies, scenario }: Session, army: string): string | undefined {
  const source = policies[army]?.source;
  return isNetworkSource(source) ? source : scenario?.networks?.[army]?.file;
}

/** The battle with those armies as its agents. Other armies keep their networks, and the built-in rules stand in for code. */
export function withAgents(session: Session, armies: string[]): Scenario {
  const hadNetwork = Object.keys(session.policies).filter((name) => isNetworkSource(session.policies[name]?.source));
  const scenario = [...armies, ...hadNetwork].reduce(enlisted, session.scenario as Scenario);
  const networks: Scenario["networks"] = {};
  for (const holder of holdersOf(scenario)) {
    if (armies.includes(holder)) continue;
    const file = networkOfArmy(session, holder);
    if (file) networks[holder] = { file };
    else handToBuiltInRules(scenario, holder);
  }
  const { networks: _, ...rest } = scenario;
  return Object.keys(networks).length > 0 ? { ...rest, networks } : rest;
}

/** A guided weapon's policy has the weapon's name, after its team's if each team has its own. */
export function isOfMissiles({ battle, scenario }: Session, army: string): boolean {
  const hasTanks = scenario?.teams.some(({ groups }) => groups?.some(({ policy }) => policy === army));
  if (hasTanks || battle.status.teams.some(({ name }) => name === army)) return false;
  return scenario !== null || battle.scene.weapons.some(({ name }) => army.endsWith(name));
}

export function checkFits(network: Network, name: string, army: string, ofMissiles: boolean): void {
  const [is, needs] = [isForMissiles(network), ofMissiles];
  // Only a file of ours says that it is for tanks.
  if (is === needs || (needs && !network.notes?.training)) return;
  const [its, theirs] = is ? ["missiles", "tanks"] : ["tanks", "missiles"];
  throw new Error(`"${name}" is a network for ${its}, and cannot command the ${theirs} of ${army}.`);
}
