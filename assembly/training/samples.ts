// Takes a step's rewards and flags into the samples. An agent has two returns: its own, and its team's.
import { StepRows, Trainer } from "../generated/layout";
import { noteSpeakers } from "./messages";

/** One agent hardly moves the mean of a team larger than this, so that then counts for less, as it is mostly noise. */
const SMALL_TEAM: f32 = 8;

/** The reward for its deeds. Winning is left to the team's. */
function ownReward(trainer: Trainer, row: i32): f32 {
  return trainer.agents.reward[row] - trainer.winReward * trainer.agents.result[row];
}

/**
 * The mean is over the dead too, or a team would gain by their deaths. A defeat is worth what a draw is, and a win twice
 * its reward more, or a team that is likely to lose would learn to hide.
 */
function teamReward(trainer: Trainer, row: i32): f32 {
  const agents = trainer.agents;
  const size = <f32>agents.teamSize[agents.teamRow[row]];
  const reward = agents.teamSum[agents.teamRow[row]] / size + (agents.result[row] > 0 ? 2 * trainer.winReward : 0);
  return trainer.teamWeight * min<f32>(SMALL_TEAM / size, 1) * reward;
}

function sumTeams(trainer: Trainer): void {
  const agents = trainer.agents;
  agents.teamSize.fillBytes(0, 0, agents.count);
  agents.teamSum.fillBytes(0, 0, agents.count);
  for (let row = 0; row < agents.count; row++) {
    agents.teamSize[agents.teamRow[row]] += 1;
    agents.teamSum[agents.teamRow[row]] += ownReward(trainer, row);
  }
}

/** Each active agent gets a sample. So does one whose time has run out, for its value. */
function hasNewSample(agents: StepRows, row: i32): bool {
  return agents.active[row] !== 0 || (agents.sample[row] >= 0 && agents.truncated[row] !== 0);
}

function addSamples(trainer: Trainer): void {
  const agents = trainer.agents;
  const samples = trainer.samples;
  agents.mate.fillBytes(0xff, 0, agents.count);
  for (let row = 0; row < agents.count; row++) {
    if (!hasNewSample(agents, row)) continue;
    const sample = samples.append();
    samples.row[sample] = row;
    samples.isInArmy[sample] = <u8>(<f32>agents.teamSize[agents.teamRow[row]] > SMALL_TEAM);
    if (trainer.messages.words > 0) noteSpeakers(trainer, sample, row);
    if (!agents.isOthers[row]) agents.mate[agents.teamRow[row]] = sample;
  }
  trainer.own.resize(samples.count);
  trainer.team.resize(samples.count);
}

/**
 * Gives each waiting sample its rewards and its successors. An agent's own return ends with its life, but its team's goes
 * on through a living mate. Otherwise only the last to die would pay for a defeat, and all would race to die first.
 */
function linkSamples(trainer: Trainer, isLast: bool): void {
  const agents = trainer.agents;
  const own = trainer.own;
  const team = trainer.team;
  trainer.order.reserve(trainer.samples.count);
  for (let row = 0, next = trainer.first; row < agents.count; row++) {
    const waiting = agents.sample[row];
    const sample = hasNewSample(agents, row) ? next++ : -1;
    if (waiting >= 0) {
      const hasEnded = agents.terminated[row] !== 0;
      own.reward[waiting] = ownReward(trainer, row);
      own.next[waiting] = hasEnded ? -1 : sample;
      team.reward[waiting] = teamReward(trainer, row);
      team.next[waiting] = hasEnded ? agents.mate[agents.teamRow[row]] : sample;
    }
    const acts = agents.active[row] !== 0 && !isLast;
    agents.sample[row] = acts ? sample : -1;
    if (acts && !agents.isOthers[row]) trainer.order.at[trainer.order.count++] = sample;
  }
}

/** The new samples run from the trainer's `first` to its `end`. With `isLast` none of them will have an action. */
export function takeStep(trainer: Trainer, isLast: bool): void {
  trainer.first = trainer.samples.count;
  sumTeams(trainer);
  addSamples(trainer);
  linkSamples(trainer, isLast);
  trainer.end = trainer.samples.count;
}
