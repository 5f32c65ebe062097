import type { Scene } from "enfilade/browser";
import { TRIGGERS, type Trigger } from "./intent.js";

export type Weapon = Scene["weapons"][number];
export type Arsenal = Map<Trigger, Weapon>;

const USUAL_KINDS = { main: "shell", second: "seeker", third: "salvo" };

/** A trigger for each weapon that the tank carries: the usual one for its kind where that is free. */
export function arsenalOf(carried: string[], { weapons }: Scene): Arsenal {
  const left = [...new Set(carried)].flatMap((name) => weapons.find((weapon) => weapon.name === name) ?? []);
  const chosen: Arsenal = new Map();
  const give = (trigger: Trigger, index: number) => {
    if (!chosen.has(trigger) && left[index]) chosen.set(trigger, left.splice(index, 1)[0] as Weapon);
  };
  for (const trigger of TRIGGERS)
    give(
      trigger,
      left.findIndex(({ kind }) => kind === USUAL_KINDS[trigger]),
    );
  for (const trigger of TRIGGERS) give(trigger, 0);
  // The main trigger always fires something.
  const [first] = chosen.values();
  if (first && !chosen.has("main")) chosen.set("main", first);
  return chosen;
}
