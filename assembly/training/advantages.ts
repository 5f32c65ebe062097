// Makes a full batch ready to learn from.
import { Trainer } from "../generated/layout";
import { randomBelow } from "../math/random";

/** The share of the value head's scale that each batch renews, and its floor, for batches with no reward at all. */
const RENEWAL: f64 = 0.1;
const LEAST_SCALE: f64 = 0.01;

/** Generalised advantage estimation. Advantages end with mean 0 and variance 1, and targets in the value head's units. */
export function estimateAdvantages(trainer: Trainer): void {
  const samples = trainer.samples;
  const order = trainer.order;
  let sum: f64 = 0;
  let squares: f64 = 0;
  let targetSquares: f64 = 0;
  // A sample's successor comes after it, and one with no action has an advantage of 0.
  for (let place = order.count - 1; place >= 0; place--) {
    const sample = order.at[place];
    const next = samples.next[sample];
    const ahead: f32 = next < 0 ? 0 : samples.value[next] + trainer.lambda * samples.advantage[next];
    const target = samples.reward[sample] + trainer.gamma * ahead;
    const advantage = target - samples.value[sample];
    samples.target[sample] = target;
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
    samples.target[sample] /= trainer.valueScale;
  }
}

/** Fisher and Yates's shuffle. */
export function shuffleSamples(trainer: Trainer, random: u32): void {
  const order = trainer.order.at;
  for (let place = trainer.order.count - 1; place > 0; place--) {
    const other = randomBelow(random, place, place + 1);
    const sample = order[place];
    order[place] = order[other];
    order[other] = sample;
  }
}
