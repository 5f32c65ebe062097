/** An inspection in words. */
import type { MissileInspection, Scene, Sighting, TankInspection } from "enfilade/browser";
import { counted } from "../format.js";

export type Fact = [label: string, text: string];

const PHASES = { low: "level, near the ground", climbing: "climbing", crossing: "cruising", diving: "diving" };

const brief = (value: number) => String(Number(value.toFixed(2)));
const tankName = (tank: { id: number } | null) => (tank ? `tank ${tank.id}` : "none");

function reasonFor({ verdict, distance, angle, cell, hull, enemy }: Sighting, { type, sees }: TankInspection): string {
  const reasons: Record<Sighting["verdict"], string> = {
    visible: sees && sees.id !== enemy.id ? `In sight, but tank ${sees.id} is nearer.` : "In sight.",
    dead: "Dead tanks neither see nor are seen.",
    friend: "On the same team.",
    range: `Out of range: ${brief(distance)} away, and sight reaches ${brief(type.sight.range)}.`,
    angle: `Outside the cone: ${angle.toFixed(1)}° off its middle, and it reaches ${brief(type.sight.angle / 2)}°.`,
    cell: `Hidden by the cell in column ${cell?.column}, row ${cell?.row}.`,
    hull: `Hidden by the hull of tank ${hull?.id}.`,
  };
  return reasons[verdict];
}

function armorFacts({ type: { armor } }: TankInspection): Fact[] {
  const faces = Object.entries(armor).map(([face, share]) => `${face} ${brief(100 * share)}%`);
  return Object.values(armor).some(Boolean) ? [["Armour", faces.join(", ")]] : [];
}

/** Only for weapons that have a spread or a limit. */
function weaponFacts(tank: TankInspection, scene: Scene): Fact[] {
  return tank.weapons.flatMap((name, mount): Fact[] => {
    const [ammo = Infinity, spread] = [tank.ammo[mount], spreadOf(name, scene)];
    const parts = [ammo < Infinity && `${counted(ammo, "shot")} left`, spread > 0 && `strays up to ${brief(spread)}°`];
    return parts.some(Boolean) ? [[name, parts.filter(Boolean).join(", ")]] : [];
  });
}

export const spreadOf = (weapon: string, { weapons }: Scene) =>
  weapons.find(({ name }) => name === weapon)?.spread ?? 0;

export function tankFacts(tank: TankInspection, scene: Scene): Fact[] {
  const { type, state, behavior, target, stops, sighting } = tank;
  const facts: Fact[] = [
    ["Type", `${type.name}: ${tank.weapons.join(", ") || "unarmed"}`],
    ["Health", `${brief(tank.health)} of ${brief(type.health)}`],
    ...armorFacts(tank),
    ...weaponFacts(tank, scene),
    [
      "Behaviour",
      behavior === "patrol"
        ? `patrol, to waypoint ${tank.leg + 1} of ${stops.length}`
        : `${behavior} ${tank.policy ?? ""}`,
    ],
    ["State", target ? `${state}, attacking` : state],
    ["Sees", tankName(tank.sees)],
    ["Target", tankName(target)],
    ...tank.rings.map(({ state, enter, leave }): Fact => [state, `within ${brief(enter)}, until past ${brief(leave)}`]),
  ];
  return sighting ? [...facts, [`Tank ${sighting.enemy.id}`, reasonFor(sighting, tank)]] : facts;
}

function targetName({ target }: MissileInspection): string {
  if (!target) return "none";
  return target.kind === "point"
    ? `the ground at ${target.at.map(Math.round).join(", ")}`
    : `${target.kind} ${target.id}`;
}

export function missileFacts(missile: MissileInspection): Fact[] {
  return [
    ["Weapon", missile.weapon],
    ["Target", targetName(missile)],
    ["Fuel", `${missile.fuel.toFixed(2)} s`],
    ["Flight", PHASES[missile.phase]],
    ["Height", missile.height.toFixed(1)],
    ["Speed", missile.speed.toFixed(1)],
  ];
}
