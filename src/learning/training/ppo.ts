/**
 * Proximal policy optimisation (Schulman and others, 2017).
 *
 * Training goes in rounds, and each round starts its battles afresh. So between rounds there is no battle to save, and
 * a checkpoint of the learner alone leads to the same result. Nothing here depends on the clock or the threads.
 */
import { pairs, range } from "d3-array";
import { refuseAt } from "../../input/index.js";
import { draw, foldSeed } from "../../scenario/random.js";
import type { Transition } from "../environment/types.js";
import type { Source } from "./course.js";
import { EpisodeLog } from "./episodes.js";
import { admit, copyOf, graduate, isExploitersRound, type League } from "./league.js";
import type { Learner, Losses } from "./learner.js";
import type { Learners } from "./learners.js";
import { Loader } from "./loader.js";
import type { Match } from "./match.js";
import { openRun, type Run } from "./run.js";
import { scoreOf, winRatesOf } from "./score.js";
import type { CurvePoint, Settings, Training, TrainOptions } from "./settings.js";
import { adviceWeightAt, paceAt } from "./teacher.js";

/** Each purpose has its own random numbers. */
const [FOR_BATTLES, FOR_RIVAL, FOR_ACTIONS, FOR_SHUFFLING] = [1, 2, 3, 4];

/** Training's battles have seeds from here up, which leaves the lower ones for scores and tournaments. */
const FIRST_TRAINING_SEED = 2 ** 30;

/** Episodes can end before any missile that is an agent has been launched. */
const MOST_IDLE_TURNS = 100;

/** In steps. So that there are checkpoints even if no episode ends. */
const LONGEST_ROUND = 3_000_000;

const randomFor = ({ seed }: Settings, purpose: number, moment: number) =>
  draw(draw(foldSeed(seed), purpose), foldSeed(moment));

/** Trains a network to play the agents of a task or scenario. One seed gives one network, bit for bit. */
export const train = (source: Source, options: TrainOptions = {}): Promise<Training> =>
  trainWith(new Loader(), source, options);

/** `loader` is for the files that the options name. */
export async function trainWith(loader: Loader, source: Source, options: TrainOptions): Promise<Training> {
  const run = await openRun(source, options, loader);
  const { history, settings, matchmaker } = run;
  try {
    do run.saveCheckpoint();
    while (history.steps < settings.steps && (await trainRound(run)));
    matchmaker.dispose();
    const { network } = run;
    const isFinished = history.steps >= settings.steps;
    const score = isFinished ? await scoreOf(run, network, settings.scoreEpisodes, options.onScoring) : null;
    const { training: trained, given } = matchmaker.course.tanks;
    const { steps, curve } = history;
    return { network, steps, isFinished, curve, score, tanks: { trained, given }, warnings: run.warnings.said };
  } finally {
    run.dispose();
  }
}

/** Gives false if it was stopped on the way. */
async function trainRound(run: Run): Promise<boolean> {
  const { learner, history, settings, matchmaker } = run;
  const { league } = history;
  // An exploiter is of use only if rounds are left in which to meet it.
  if (league && isExploitersRound(history.rounds) && settings.steps - history.steps > 2 * run.roundSteps)
    return trainExploiter(run, league);
  if (league) admit(league, "selves", { network: learner.network, winRate: 0.5 });
  const match = await matchmaker.matchFor(history, learner.network, randomFor(settings, FOR_RIVAL, history.rounds));
  const episodes = new EpisodeLog(match, history.latest);
  const isWhole = await learnFrom(run, episodes, async (losses, isLast) => {
    const isScored = isLast && matchmaker.hasManyOpponents;
    return {
      ...episodes.means,
      ...losses,
      ...(isScored && { scores: await winRatesOf(run, run.network, run.roundSteps) }),
    };
  });
  matchmaker.remember(history.rivals, learner.network);
  return isWhole;
}

/** For a round, the learner plays the other team against the network, which is then put back as it was. */
async function trainExploiter(run: Run, league: League): Promise<boolean> {
  const { learner, history } = run;
  const { network } = learner;
  const state = copyOf(learner.state);
  const episodes = new EpisodeLog(await run.matchmaker.matchForExploiter(network));
  run.setAside = network;
  if (league.pupil) learner.restore(league.pupil.state);
  // The curve is the network's, and so stands still.
  const point = { ...(history.curve.at(-1) as CurvePoint) };
  delete point.scores;
  const isWhole = await learnFrom(run, episodes, async () => point);
  graduate(league, learner.network, copyOf(learner.state), episodes.means.winRate || 0);
  learner.restore(state);
  run.setAside = undefined;
  return isWhole;
}

type Figures = Omit<CurvePoint, "steps" | "episodes">;

/** One round of batches. `figuresOf` gives each one's point of the curve. */
async function learnFrom(
  run: Run,
  episodes: EpisodeLog,
  figuresOf: (losses: Losses, isLast: boolean) => Promise<Figures>,
) {
  const { learner, history, settings } = run;
  const { match } = episodes;
  const start = history.steps;
  let step = await match.reset(FIRST_TRAINING_SEED + (randomFor(settings, FOR_BATTLES, history.rounds) >>> 2));
  learner.beginRound(match);
  for (let isLast = false; !isLast; ) {
    const endedBefore = episodes.ended;
    step = await playBatch(run, match, step, episodes);
    if (run.isStopped) return false;
    const pace = paceAt(history.steps, settings);
    const learningRate = pace.learningRate * (1 - history.steps / settings.steps);
    const losses = learn(learner, pace, learningRate, randomFor(settings, FOR_SHUFFLING, history.steps));

    history.steps += learner.steps;
    history.episodes += episodes.ended - endedBefore;
    // Unless the episodes are very long, a round sees the end of some.
    const length = episodes.ended < match.battles ? Math.max(run.roundSteps, LONGEST_ROUND) : run.roundSteps;
    isLast = history.steps >= Math.min(start + length, settings.steps);
    const figures = await figuresOf(losses, isLast);
    if (figures.scores && run.isStopped) return false;
    await run.warnings.check(episodes, history.steps, history.steps >= settings.steps);
    run.report({ ...figures, steps: history.steps, episodes: history.episodes });
  }
  history.rounds++;
  return true;
}

/** Plays on from `first` with the policy's noise, until the learner has a batch of steps. Gives the last step. */
async function playBatch(run: Run, match: Match, first: Transition, episodes: EpisodeLog): Promise<Transition> {
  const { learner, history, settings } = run;
  const wanted = Math.min(run.batchFor(match), settings.steps - history.steps);
  const random = randomFor(settings, FOR_ACTIONS, history.steps);
  let step = first;
  learner.beginBatch(match, wanted, adviceWeightAt(history.steps, settings));
  for (let turn = 0; learner.steps < wanted && !run.isStopped; turn++) {
    if (turn === MOST_IDLE_TURNS && learner.steps === 0)
      refuseAt([], "no agent ever gets to act: its missiles are never fired");
    step = await match.step(learner.explore(step, random));
    episodes.note(step);
    await run.giveWay();
  }
  learner.endBatch(step);
  return step;
}

/** Goes over the batch a few times, each in a new order, with a step of Adam for each minibatch. */
function learn(learners: Learners, { epochs, minibatch }: Settings, learningRate: number, random: number): Losses {
  const losses = { policyLoss: 0, valueLoss: 0, entropy: 0, divergence: 0, clipped: 0 };
  const busy = learners.members.filter(({ steps }) => steps > 0);
  for (const learner of busy) learner.estimateAdvantages();
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const learner of busy) {
      learner.shuffle(draw(random, epoch));
      for (const [first, end] of minibatchesOf(learner, minibatch)) {
        learner.computeGradient(first, end);
        if (epoch === epochs - 1) learner.addLosses(losses, 1 / learners.steps);
        learner.adamStep(learningRate);
      }
      learners.passMessages();
    }
  }
  return losses;
}

/** Of about that size, and of whole stretches. */
function minibatchesOf({ steps, stretch }: Learner, size: number): [first: number, end: number][] {
  const count = Math.max(1, Math.min(Math.round(steps / size), Math.floor(steps / stretch)));
  return pairs([...range(count).map((index) => stretch * Math.floor((steps * index) / count / stretch)), steps]);
}
