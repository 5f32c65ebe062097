import * as z from "zod";
import type { BattleView, Swarm } from "../engine/api.js";
import { swarmMeasures } from "../engine/swarms.js";
import { parseWith } from "../input/index.js";
import { StrengthLog } from "./strengths.js";

const choiceSchema = z.union([z.enum(swarmMeasures), z.strictObject({ clusters: z.number().min(0) })]);

/** A measure's name, or the distance within which friends are one cluster. */
export type SwarmChoice = z.input<typeof choiceSchema>;

/** Columns for a chart, with null where a team has no value or ticks were not sampled. */
export interface SwarmCourse {
  ticks: number[];
  /** By team. */
  values: (number | null)[][];
}

const logOf = (read: (swarm: Swarm) => number) => new StrengthLog(({ swarms }) => swarms.map(read));

/** The measures of the swarms over the timeline. They cost up to a tick each time, so they are sampled only on request. */
export class SwarmLog {
  readonly #measures = new Map(swarmMeasures.map((name) => [name, logOf((swarm) => swarm[name])]));
  #clusters: { distance: number; log: StrengthLog } | undefined;
  /** The logs that take samples. */
  sampled: StrengthLog[] = [];

  /** Samples that from now on, with the four that it costs anyway, and gives what there is of it. Null stops them. */
  follow(given: SwarmChoice | null, battle: BattleView): SwarmCourse {
    const choice = parseWith(choiceSchema.nullable(), given, ["measure"]);
    if (choice === null) {
      this.sampled = [];
      return { ticks: [], values: [] };
    }
    const log =
      typeof choice === "string" ? (this.#measures.get(choice) as StrengthLog) : this.#clustersAt(choice.clusters);
    this.sampled = [...new Set([...this.#measures.values(), log])];
    const { ticks, alive } = log.read(battle);
    return { ticks, values: alive.map((values) => values.map((value) => (Number.isNaN(value) ? null : value))) };
  }

  cutAt(tick: number): void {
    for (const log of [...this.#measures.values(), this.#clusters?.log]) log?.cutAt(tick);
  }

  #clustersAt(distance: number): StrengthLog {
    if (this.#clusters?.distance !== distance)
      this.#clusters = { distance, log: logOf((swarm) => swarm.clusters(distance)) };
    return this.#clusters.log;
  }
}
