/** The names of the numbers that agents and networks observe, in the order in which assembly/agents/ writes them. */
import { constants } from "./enums.js";
import type { Shape } from "./observations.js";

/** What a feature's bounds follow from; see src/learning/environment/bounds.ts. */
export type Extent =
  "share" | "signed" | "offset" | "distance" | "velocity" | "health" | "type" | "seconds" | "friends" | "word";

export type Feature = readonly [name: string, extent: Extent];

type Extents = Record<string, Extent>;

const named = (prefix: string, extents: Extents): Feature[] =>
  Object.entries(extents).map(([name, extent]) => [`${prefix}.${name}`, extent]);

const each = (extent: Extent, ...names: string[]): Extents => Object.fromEntries(names.map((name) => [name, extent]));

const when = (isSo: boolean | number, extents: Extents) => (isSo ? extents : {});

const indices = (count: number | boolean) => Array.from({ length: Number(count) }, (_, index) => `${index}`);

const numbered = (prefix: string, count: number, extent: Extent) => named(prefix, each(extent, ...indices(count)));

const listed = (list: string, count: number | boolean, extents: Extents) =>
  indices(count).flatMap((index) => named(`${list}.${index}`, extents));

const figures: Extents = { ...each("signed", "topSpeed", "reach", "damage"), armor: "share" };
const sighting: Extents = { present: "share", ...each("signed", "bearingAhead", "bearingRight", "distance") };
const moving: Extents = { ...sighting, ...each("signed", "speedAway", "speedAcross", "health") };

/** The lists that a set layer can read. They are the last of the features, in this order. */
export const lists = ["enemies", "friends"] as const;

export type List = (typeof lists)[number];

/** The features of one place in each list of neighbours, in version 1. */
export function placesOf({ headings, claims, armor, radio }: Shape): Record<List | "target", Extents> {
  const heading = each("signed", "headingAway", "headingAcross");
  const target: Extents = {
    ...moving,
    isTarget: "share",
    ...figures,
    ...each("signed", "inReach", "exposed"),
    ...when(headings, heading),
  };
  const message = { heard: "share", ...each("word", ...indices(radio).map((word) => `radio.${word}`)) } as const;
  return {
    target,
    enemies: {
      ...target,
      ...when(claims, each("share", "claims", "nearerClaims")),
      ...when(armor, { facingArmor: "share" }),
    },
    friends: { ...moving, attacks: "share", ...figures, ...when(headings || radio, heading), ...when(radio, message) },
  };
}

function version1(shape: Shape): Feature[] {
  const places = placesOf(shape);
  return [
    ...named("self", {
      health: "signed",
      healthShare: "share",
      speed: "signed",
      reload: "share",
      ...each("signed", "barrelAhead", "barrelRight"),
      attacksBuilding: "share",
      turnRate: "signed",
      ...figures,
      ...when(shape.place, each("signed", "x", "y", "headingX", "headingY")),
    }),
    ...named("counts", when(shape.counts, each("share", ...lists))),
    ...named("route", when(shape.route, each("signed", "ahead", "right"))),
    ...numbered("rays", shape.rays, "share"),
    ...numbered("ammo", shape.ammo ? constants.WEAPON_MOUNTS : 0, "share"),
    ...["enemyFlag", "ownFlag"].flatMap((flag) => named(flag, when(shape.flags, sighting))),
    ...named("flagRoute", when(shape.flags, each("signed", "ahead", "right"))),
    ...listed("missile", shape.missile, { ...sighting, ...each("signed", "passAhead", "passRight", "time", "damage") }),
    ...listed("target", shape.target, places.target),
    ...lists.flatMap((list) => listed(list, shape[list], places[list])),
  ];
}

/** The tasks of version 0 and the networks that were trained on them depend on these, so they never change. */
function version0({ enemies, friends, radio, ...shape }: Shape): Feature[] {
  const neighbour: Extents = {
    present: "share",
    ...each("offset", "ahead", "right"),
    distance: "distance",
    ...each("velocity", "speedAhead", "speedRight"),
    health: "health",
    type: "type",
  };
  const heading = when(shape.headings, each("signed", "headingAhead", "headingRight"));
  return [
    ...named("self", {
      health: "share",
      speed: "velocity",
      reload: "seconds",
      ...each("signed", "barrelAhead", "barrelRight", "x", "y", "headingX", "headingY"),
    }),
    ...listed("enemies", enemies, neighbour),
    ...listed("friends", friends, neighbour),
    ...listed("missile", shape.missile, neighbour),
    ...numbered("rays", shape.rays, "share"),
    ...named("route", when(shape.route, each("signed", "ahead", "right"))),
    ...numbered("heard", radio > 0 ? friends : 0, "share"),
    ...listed("radio", friends, each("word", ...indices(radio))),
    ...listed("target", shape.target, neighbour),
    ...listed("enemies", enemies, heading),
    ...listed("friends", friends, heading),
    ...numbered("claims", shape.claims ? enemies : 0, "friends"),
    ...numbered("ammo", shape.ammo ? constants.WEAPON_MOUNTS : 0, "share"),
    ...numbered("armor", shape.armor ? enemies : 0, "share"),
  ];
}

export const featuresOf = ({ observe, version }: { observe: Shape; version: number }): Feature[] =>
  (version === 0 ? version0 : version1)(observe);
