/** The names under which a scenario's units wait for a policy. */
import type { GroupInput, Scenario } from "./index.js";

export function teamNamesOf({ teams }: Scenario): string[] {
  return teams.map(({ name }, index) => name ?? `team${index + 1}`);
}

function heldGroups(scenario: Scenario): [holder: string, group: GroupInput][] {
  return teamNamesOf(scenario).flatMap((team, index) =>
    (scenario.teams[index]?.groups ?? [])
      .filter(({ behavior }) => behavior === "policy")
      .map((group): [string, GroupInput] => [group.policy ?? team, group]),
  );
}

function guidedWeapons({ weapons = {} }: Scenario) {
  return Object.entries(weapons).filter(
    ([, { guidance, base = "" }]) => (guidance ?? weapons[base]?.guidance) === "policy",
  );
}

export function holdersOf(scenario: Scenario): Set<string> {
  return new Set([...heldGroups(scenario), ...guidedWeapons(scenario)].map(([holder]) => holder));
}

/** Changes the scenario so that those units follow the built-in rules. */
export function handToBuiltInRules(scenario: Scenario, holder: string): void {
  for (const [name, group] of heldGroups(scenario)) {
    if (name !== holder) continue;
    group.behavior = group.goal ? "goal" : "advance";
    delete group.policy;
  }
  for (const [name, weapon] of guidedWeapons(scenario)) if (name === holder) weapon.guidance = "pursuit";
  delete scenario.networks?.[holder];
}
