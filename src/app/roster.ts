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

export function tankCount(scenario: Scenario): number {
  return roster(scenario).at(-1)?.end ?? 0;
}

/** Tanks that stand on listed points cannot be made more or fewer. */
export function isScalable(scenario: Scenario): boolean {
  return roster(scenario).some(({ group }) => !group.at && sizeOf(group) > 0);
}

export function firstManualTank(scenario: Scenario): number | null {
  return roster(scenario).find(({ group, first, end }) => group.behavior === "manual" && end > first)?.first ?? null;
}
