import * as z from "zod";
import { limits } from "../../input/limits.js";
import { field, health, list, name, number, range } from "./fields.js";

const rate = number(0, 1e12);
const weight = number(0, 1000);

const sight = z.strictObject({
  range: field(range, "How far it sees. Default 30."),
  angle: field(number(0, 360), "The whole width of the view cone, in degrees. Default 120."),
  blockedByTanks: field(z.boolean(), "Whether other tanks' hulls block its sight. Default false."),
  mount: field(z.enum(["hull", "barrel"]), 'What the view cone turns with. Default "hull".'),
  noise: field(
    range,
    "The standard deviation of the error in each place that a policy or network observes. Default 0.",
  ),
});

const barrel = z.strictObject({
  speed: field(rate, "Degrees a second; with 0 the barrel turns with the hull. Default 360."),
  acceleration: field(rate, "Degrees a second squared. Default 3600."),
});

const chase = z.strictObject({
  distance: field(range, "It chases an enemy nearer than this. Default 25."),
  caught: field(range, "It stops this near its quarry. Default 6."),
  hysteresis: field(range, "The dead band round both distances, half of it each way. Default 1.5."),
});

const evade = z.strictObject({
  distance: field(range, "It flees an enemy nearer than this. Default 20."),
  hysteresis: field(range, "The dead band round that distance, the whole of it each way. Default 6."),
});

const flock = z.strictObject({
  radius: field(range, "Friends within this distance are its neighbours. Default 8."),
  separation: field(weight, "The weight of keeping clear of neighbours. Default 1.5."),
  alignment: field(weight, "The weight of heading as neighbours do. Default 1."),
  cohesion: field(weight, "The weight of making for the neighbours' centre. Default 0.5."),
  goal: field(weight, "The weight of making for the group's goal. Default 0.5."),
  noise: field(number(0, 1), "From 0 to 1, where 1 is a direction picked wholly at random. Default 0.05."),
});

const radio = z.strictObject({
  range: field(range, "It hears the friends within this distance. Default 30."),
  loss: field(number(0, 1), "The chance that it misses a message. Default 0."),
});

const share = number(0, 1);
const armor = z.strictObject({
  front: field(share, "Within 45 degrees of its heading. Default 0."),
  side: field(share, "Default 0."),
  rear: field(share, "Within 45 degrees of its tail. Default 0."),
});

const weapons = list(name, { most: limits.weaponsPerTank, error: `at most ${limits.weaponsPerTank} weapons` });

export const tankSchema = z.strictObject({
  health: field(health, "In steps of 0.001. Default 300."),
  radius: field(number(0.01, 256), "The hull's radius, at most half a cell. Default 0.9."),
  speed: field(number(0, 1e6), "Units a second, at most one cell a tick. Default 6."),
  turnRate: field(rate, "How fast the hull turns, in degrees a second. Default 120."),
  sight: field(sight, "The view cone."),
  attackRange: field(range, "How near an enemy must be to be attacked; cut to its weapons' reach. Default 30."),
  weapons: field(weapons, 'Up to three names of shells, seekers or salvos; [] is unarmed. Default ["shell"].'),
  fireOnTheMove: field(z.boolean(), "Whether the hull carries on while the barrel attacks. Default false."),
  returnsFire: field(z.boolean(), "Whether it turns on an enemy that hits it. Default true."),
  armor: field(armor, "The share of a shell's or seeker's damage that is absorbed, by where it comes from."),
  aim: field(z.enum(["direct", "lead"]), 'Whether it aims where the target is or will be. Default "direct".'),
  barrel: field(barrel, "The limits of the barrel's motor."),
  chase: field(chase, "The distances of the chase behaviour."),
  evade: field(evade, "The distances of the evade behaviour."),
  flock: field(flock, "The radius and weights of the flock behaviour."),
  radio: field(radio, "The radio that policies talk over."),
});

export type TankInput = z.input<typeof tankSchema>;
