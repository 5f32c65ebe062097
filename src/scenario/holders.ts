/** The names under which a scenario's units wait for a policy. */
import type { GroupInput, Scenario } from "./index.js";
import { guidesOf } from "./names.js";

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

/** Each weapon that a policy steers, with those policies. */
export function guidedWeapons({ weapons = {} }: Scenario) {
  return Object.entries(weapons).flatMap(([name, weapon]) => {
    const base = weapons[weapon.base ?? ""];
    const { guidance = base?.guidance, guidedTeams = base?.guidedTeams } = weapon;
    return guidance === "policy" ? [{ name, weapon, guides: guidesOf(name, { guidance, guidedTeams }) }] : [];
  });
}

export function holdersOf(scenario: Scenario): Set<string> {
  const guides = guidedWeapons(scenario).flatMap(({ guides }) => guides.map(({ name }) => name));
  return new Set([...heldGroups(scenario).map(([holder]) => holder), ...guides]);
}

/** Changes the scenario so that those units follow the built-in rules. */
export function handToBuiltInRules(scenario: Scenario, holder: string): void {
  for (const [name, group] of heldGroups(scenario)) {
    if (name !== holder) continue;
    group.behavior = group.goal ? "goal" : "advance";
    delete group.policy;
  }
  for (const { weapon, guides } of guidedWeapons(scenario)) {
    const others = guides.filter(({ name }) => name !== holder);
    if (others.length === 0) weapon.guidance = "pursuit";
    else if (others.length < guides.length) weapon.guidedTeams = others.map(({ team }) => team as string);
  }
  delete scenario.networks?.[holder];
}
