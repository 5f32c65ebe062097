/** Which enemies some tank of a battle may be unable to hurt. Only those cost routes of their own. */
import type { Setup, TankType, Weapon } from "../scenario/setup.js";
import { weaponTraits } from "../scenario/weapon-traits.js";
import { enums } from "./layout/enums.js";

export const isShotProof = ({ armor }: TankType) => Math.min(armor.front, armor.side, armor.rear) === 1;

function mayHaveOnlySalvos(type: TankType, { weapons }: Setup): boolean {
  const harmful = type.weapons.map((index) => weapons[index] as Weapon).filter(({ damage }) => damage > 0);
  const shots = harmful.filter(({ kind }) => weaponTraits[kind].fliesLow);
  return shots.length < harmful.length && shots.every(({ ammo }) => Number.isFinite(ammo));
}

/** How many values of `Immunity`, from the first on, the battle needs. */
export function countImmunities(setup: Setup): number {
  const { none, salvos, shots } = enums.Immunity;
  if (setup.types.some(isShotProof)) return shots + 1;
  return (setup.buildings.length > 0 && setup.types.some((type) => mayHaveOnlySalvos(type, setup)) ? salvos : none) + 1;
}
