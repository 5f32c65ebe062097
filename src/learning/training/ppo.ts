/**
 * Proximal policy optimisation (Schulman and others, 2017). All agents share one network.
 *
 * Training goes in rounds, and each round starts its battles afresh. So between rounds there is no battle to save, and
 * a checkpoint of the learner alone leads to the same result. Nothing here depends on the clock or the threads.
 */
import { refuseAt } from "../../input/index.js";
import { draw, foldSeed } from "../../scenario/random.js";
import type { Transition } from "../environment/types.js";
import { writeCheckpoint } from "./checkpoint.js";
import { EpisodeLog } from "./episodes.js";
import type { Learner, Losses } from "./learner.js";
import type { Match, Source } from "./matchmaker.js";
import { openRun, type Run } from "./run.js";
import { scoreOf } from "./score.js";
import type { Settings, Training, TrainOptions } from "./settings.js";

/** Each purpose has its own random numbers. */
const [FOR_BATTLES, FOR_RIVAL, FOR_ACTIONS, FOR_SHUFFLING] = [1, 2, 3, 4];

/** Training's battles have seeds from here up, which leaves the lower ones for scores and tournaments. */
const FIRST_TRAINING_SEED = 2 ** 30;

/** Episodes can end before any missile that is an agent has been launched. */
const MOST_IDLE_TURNS = 100;

const randomFor = ({ seed }: Settings, purpose: number, moment: number) =>
  draw(draw(foldSeed(seed), purpose), foldSeed(moment));

/** Trains a network to play the agents of a task or scenario. One seed gives one network, bit for bit. */
export async function train(source: Source, options: TrainOptions = {}): Promise<Training> {
  const run = await openRun(source, options);
  const { learner, history, settings } = run;
  try {
    do options.onCheckpoint?.(writeCheckpoint(run.identity, learner.state, history));
    while (history.steps < settings.steps && (await trainRound(run)));
    const isFinished = history.steps >= settings.steps;
    const score = isFinished ? await scoreOf(run) : null;
    return { network: run.network, steps: history.steps, isFinished, curve: history.curve, score };
  } finally {
    run.dispose();
  }
}

/** Gives false if it was stopped on the way. */
async function trainRound(run: Run): Promise<boolean> {
  const { learner, history, settings } = run;
  const match = await run.matchmaker.matchFor(history, learner.network, randomFor(settings, FOR_RIVAL, history.rounds));
  const { environment } = match;
  const episodes = new EpisodeLog(match, history.latest);
  const end = history.steps + run.roundSteps;
  let step = await environment.reset(FIRST_TRAINING_SEED + (randomFor(settings, FOR_BATTLES, history.rounds) >>> 2));

  // However long the episodes are, a round sees the end of some.
  while (history.steps < settings.steps && (history.steps < end || episodes.ended < environment.battles)) {
    const endedBefore = episodes.ended;
    step = await playBatch(run, match, step, episodes);
    if (run.isStopped) return false;
    const learningRate = settings.learningRate * (1 - history.steps / settings.steps);
    const losses = learn(learner, settings, learningRate, randomFor(settings, FOR_SHUFFLING, history.steps));

    history.steps += learner.steps;
    history.episodes += episodes.ended - endedBefore;
    run.report({ steps: history.steps, episodes: history.episodes, ...episodes.means, ...losses });
  }
  history.rounds++;
  run.matchmaker.remember(history.rivals, learner.network);
  return true;
}

/** Plays on from `first` with the policy's noise, until the learner has a batch of steps. Gives the last step. */
async function playBatch(run: Run, match: Match, first: Transition, episodes: EpisodeLog): Promise<Transition> {
  const { learner, history, settings } = run;
  const { environment } = match;
  const wanted = Math.min(run.batchFor(environment), settings.steps - history.steps);
  const random = randomFor(settings, FOR_ACTIONS, history.steps);
  let step = first;
  learner.beginBatch(match, wanted);
  for (let turn = 0; learner.steps < wanted && !run.isStopped; turn++) {
    if (turn === MOST_IDLE_TURNS && learner.steps === 0)
      refuseAt([], "no agent ever gets to act: its missiles are never fired");
    step = await environment.step(learner.explore(step, random));
    episodes.note(step);
    await run.giveWay();
  }
  learner.endBatch(step);
  return step;
}

/** Goes over the batch a few times, each in a new order, with a step of Adam for each minibatch. */
function learn(learner: Learner, { epochs, minibatch }: Settings, learningRate: number, random: number): Losses {
  const { steps } = learner;
  const minibatches = Math.max(1, Math.round(steps / minibatch));
  const startOf = (index: number) => Math.floor((steps * index) / minibatches);
  const losses = { policyLoss: 0, valueLoss: 0, entropy: 0, divergence: 0, clipped: 0 };
  learner.estimateAdvantages();
  for (let epoch = 0; epoch < epochs; epoch++) {
    learner.shuffle(draw(random, epoch));
    for (let index = 0; index < minibatches; index++) {
      learner.computeGradient(startOf(index), startOf(index + 1));
      if (epoch === epochs - 1) learner.addLosses(losses, 1 / steps);
      learner.adamStep(learningRate);
    }
  }
  return losses;
}
