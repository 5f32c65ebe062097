/** Battles and settings for trainings that take a moment. */
import { writeNetwork } from "enfilade";
import { versus } from "./battles.js";

export const army = (x, rest) => [{ count: 3, area: [x, 10, 10, 20], ...rest }];
export const fightOf = (blue) =>
  versus(army(5, { behavior: "policy" }), army(25, blue), {
    map: { size: [40, 40] },
    tickRate: 10,
    end: { ticks: 60 },
  });
export const [fight, mirror] = [fightOf({}), fightOf({ behavior: "policy" })];
export const brief = {
  steps: 3000,
  batch: 300,
  minibatch: 100,
  roundSteps: 800,
  hidden: [8],
  scoreEpisodes: 6,
  threads: 1,
  environment: { battles: 5, every: 6, control: "driving" },
};

export const bytesOf = ({ network }) => Buffer.from(writeNetwork(network)).toString("base64");
export const factsOf = (training) => ({ ...training, network: bytesOf(training) });
