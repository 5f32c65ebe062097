/** The measures of each team's living tanks, which the kernel works out when they are first asked for after a step. */
import { refuseAt } from "../input/index.js";
import type { Swarm } from "./api.js";
import { betweenTicks } from "./profile.js";
import type { World } from "./world.js";

/** Those that need no distance. */
export const swarmMeasures = ["polarization", "milling", "radius", "spacing"] as const satisfies (keyof Swarm)[];

/** The counts of all teams. */
type ClusterCounter = (distance: number) => Int32Array;

/** A class, so that two of them with the same figures are equal, and a copy has just the figures. */
class TeamSwarm implements Swarm {
  readonly name: string;
  readonly polarization: number;
  readonly milling: number;
  readonly radius: number;
  readonly spacing: number;
  readonly #clusters: (distance: number) => number;

  constructor({ setup, state: { swarms } }: World, team: number, count: ClusterCounter) {
    this.name = setup.teams[team]?.name as string;
    this.polarization = swarms.polarization[team] as number;
    this.milling = swarms.milling[team] as number;
    this.radius = swarms.radius[team] as number;
    this.spacing = swarms.spacing[team] as number;
    this.#clusters = (distance) => count(distance)[team] as number;
  }

  clusters(distance: number): number {
    if (typeof distance !== "number" || !(distance >= 0)) {
      refuseAt(["distance"], `expected how near friends must be to be linked, 0 or more; found ${distance}`);
    }
    return this.#clusters(distance);
  }
}

/** `isPresent` says whether the battle is still as it is now. */
export function readSwarms(world: World, isPresent: () => boolean): Swarm[] {
  const { kernel, state, setup } = world;
  const counts = new Map<number, Int32Array>();
  const count: ClusterCounter = (distance) => {
    if (!counts.has(distance)) {
      if (!isPresent()) throw new Error("The battle has gone on since these swarms were read; read them again");
      betweenTicks(world, () => kernel.countClusters(state.address, distance));
      counts.set(distance, state.swarms.clusters.slice());
    }
    return counts.get(distance) as Int32Array;
  };
  betweenTicks(world, () => kernel.measureSwarms(state.address));
  return setup.teams.map((_, team) => new TeamSwarm(world, team, count));
}
