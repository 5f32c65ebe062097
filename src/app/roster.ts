/** What a scenario says about its tanks. Ids count up through teams and groups in the order written. */
import type { GroupInput, Scenario } from "enfilade/browser";

const sizeOf = (group: GroupInput) => group.at?.length ?? group.count ?? 0;

function roster({ teams }: Scenario): { group: GroupInput; first: number; end: number }[] {
  let end = 0;
  return teams
    .flatMap(({ groups = [] }) => groups)
    .map((group) => {
      const first = end;
      end += sizeOf(group);
      return { group, first, end };
    });
}

/** Tanks beyond the scenario's came from the brush, which leaves everything to the defaults. */
function groupOf(scenario: Scenario, tank: number): GroupInput {
  return roster(scenario).find(({ end }) => tank < end)?.group ?? {};
}

export function tankCount(scenario: Scenario): number {
  return roster(scenario).at(-1)?.end ?? 0;
}

export function firstManualTank(scenario: Scenario): number | null {
  return roster(scenario).find(({ group, first, end }) => group.behavior === "manual" && end > first)?.first ?? null;
}

export function weaponsOf(scenario: Scenario, tank: number): readonly string[] {
  const { type = "default" } = groupOf(scenario, tank);
  return scenario.types?.[type]?.weapons ?? scenario.types?.default?.weapons ?? ["shell"];
}

/** The fields of an `order` command that give a tank its first work back. */
export function workOf(scenario: Scenario, tank: number) {
  const { behavior = "advance", goal, waypoints } = groupOf(scenario, tank);
  return { behavior, ...(goal && { goal }), ...(waypoints && { waypoints: [...waypoints] }) };
}
