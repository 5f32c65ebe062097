// Makes a full batch ready to learn from.
import { Returns, Trainer } from "../generated/layout";
import { randomBelow } from "../math/random";

/** The share of the value heads' scale that each batch renews, and its floor, for batches with no reward at all. */
const RENEWAL: f64 = 0.1;
const LEAST_SCALE: f64 = 0.01;

/** One step back in generalised advantage estimation. */
function estimate(trainer: Trainer, returns: Returns, sample: i32): f32 {
  const next = returns.next[sample];
  const ahead: f32 = next < 0 ? 0 : returns.value[next] + trainer.lambda * returns.advantage[next];
  returns.target[sample] = returns.reward[sample] + trainer.gamma * ahead;
  returns.advantage[sample] = returns.target[sample] - returns.value[sample];
  return returns.advantage[sample];
}

/** The samples' advantages end with mean 0 and variance 1, and the targets in the value heads' units. */
export function estimateAdvantages(trainer: Trainer): void {
  const samples = trainer.samples;
  const order = trainer.order;
  let sum: f64 = 0;
  let squares: f64 = 0;
  let targetSquares: f64 = 0;
  // A sample's successor comes after it.
  for (let place = order.count - 1; place >= 0; place--) {
    const sample = order.at[place];
    const advantage = estimate(trainer, trainer.own, sample) + estimate(trainer, trainer.team, sample);
    const target = trainer.own.target[sample] + trainer.team.target[sample];
    samples.advantage[sample] = advantage;
    sum += advantage;
    squares += <f64>advantage * advantage;
    targetSquares += <f64>target * target;
  }

  const count = <f64>order.count;
  const mean = sum / count;
  const deviation = sqrt(max<f64>(squares / count - mean * mean, 0)) + 1e-8;
  const oldScale = <f64>trainer.valueScale;
  const scale = sqrt((1 - RENEWAL) * oldScale * oldScale + (RENEWAL * targetSquares) / count);
  trainer.valueScale = <f32>max(scale, LEAST_SCALE);
  for (let place = 0; place < order.count; place++) {
    const sample = order.at[place];
    samples.advantage[sample] = <f32>((samples.advantage[sample] - mean) / deviation);
    trainer.own.target[sample] /= trainer.valueScale;
    trainer.team.target[sample] /= trainer.valueScale;
  }
}

/** A counting sort, which leaves each agent's steps in the order of time. */
export function sortSamplesByAgent(trainer: Trainer): void {
  const agents = trainer.agents;
  const order = trainer.order;
  trainer.unsorted.resize(order.count);
  const unsorted = trainer.unsorted.at;
  const rows = trainer.samples.row;
  agents.place.fillBytes(0, 0, agents.count);
  for (let at = 0; at < order.count; at++) {
    unsorted[at] = order.at[at];
    agents.place[rows[unsorted[at]]] += 1;
  }
  for (let row = 1; row < agents.count; row++) agents.place[row] += agents.place[row - 1];
  for (let at = order.count - 1; at >= 0; at--) {
    const row = rows[unsorted[at]];
    agents.place[row] -= 1;
    order.at[agents.place[row]] = unsorted[at];
  }
}

/** Fisher and Yates's shuffle, of stretches of that many samples. What is left over stays at the end. */
export function shuffleSamples(trainer: Trainer, random: u32, stretch: i32): void {
  const order = trainer.order.at;
  for (let place = trainer.order.count / stretch - 1; place > 0; place--) {
    const other = randomBelow(random, place, place + 1);
    for (let at = 0; at < stretch; at++) {
      const sample = order[place * stretch + at];
      order[place * stretch + at] = order[other * stretch + at];
      order[other * stretch + at] = sample;
    }
  }
}
