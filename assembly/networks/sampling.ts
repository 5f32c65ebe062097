// From a row's outputs to its actions, in place. With noise, levers are independent Gaussians about their outputs, and
// the choice is drawn from a softmax. That choice is the discrete action, or else the target: an enemy, or none at a
// logit of 0. `outputs` is where the row's outputs start, and `masks` the address of a byte for each discrete action.
import { Network, NetworkScratch } from "../generated/layout";
import { cosines, HALF_TURN } from "../math/angles";
import { exponentials, logarithm } from "../math/exponential";
import {
  add,
  and,
  andNot,
  any,
  below,
  choose,
  counting,
  equalInts,
  firstLanes,
  max,
  mul,
  reduceAdd,
  reduceMax,
  splat,
  sub,
} from "../math/lanes";
import { normalLengths } from "../math/normal";
import { randomBitLanes, randomLanes, randomSigned } from "../math/random";

/** The options of the choice; 0 if there is none to make. */
export function optionsOf(network: Network): i32 {
  return network.choices + <i32>(network.choices > 0 && !network.isDiscrete);
}

function allowed(network: Network, masks: usize, option: i32): v128 {
  const exists = firstLanes(optionsOf(network) - option);
  if (!network.isDiscrete) return exists;
  const bytes = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(masks + <usize>option)));
  return andNot(exists, equalInts(bytes, 0));
}

/** Leaves each option's chance, and the logarithm of that, in the tile's `options`. */
export function softmax(network: Network, tile: NetworkScratch, outputs: i32, masks: usize): void {
  const logs = tile.options.log;
  const chances = tile.options.chance;
  const options = optionsOf(network);
  let highest = splat(-f32.MAX_VALUE);
  for (let option = 0; option < options; option += 4) {
    const given = tile.activations.vector(outputs + network.choiceAt + option);
    const logits = and(given, firstLanes(network.choices - option));
    logs.setVector(option, logits);
    highest = choose(inline.always(allowed(network, masks, option)), max(highest, logits), highest);
  }
  highest = splat(reduceMax(highest));
  let sums = splat(0);
  for (let option = 0; option < options; option += 4) {
    // The floor keeps products of tiny chances clear of subnormal numbers, which are slow.
    const exponents = max(splat(-30), sub(logs.vector(option), highest));
    const odds = and(inline.always(allowed(network, masks, option)), exponentials(exponents));
    logs.setVector(option, exponents);
    chances.setVector(option, odds);
    sums = add(sums, odds);
  }
  // The best allowed option adds 1, unless none is allowed.
  const sum = max<f32>(reduceAdd(sums), 1);
  const logOfSum = splat(logarithm(sum));
  for (let option = 0; option < options; option += 4) {
    logs.setVector(option, sub(logs.vector(option), logOfSum));
    chances.setVector(option, mul(chances.vector(option), splat(<f32>1 / sum)));
  }
}

function drawOption(network: Network, tile: NetworkScratch, random: u32): i32 {
  let left: f32 = (randomSigned(random, -1) + 1) / 2;
  let drawn = 0;
  for (let option = 0, end = optionsOf(network); option < end && left >= 0; option++) {
    const chance = tile.options.chance[option];
    if (chance > 0) drawn = option;
    left -= chance;
  }
  return drawn;
}

/** Four draws from the standard normal distribution, by Box and Muller's method. */
function normals(random: u32, firstDraw: i32): v128 {
  const angles = mul(randomLanes(random, counting(2 * firstDraw + 4)), splat(HALF_TURN));
  return mul(normalLengths(randomBitLanes(random, counting(2 * firstDraw))), cosines(angles));
}

/** The words of a message follow the logits among the outputs, and the choice among the actions. */
function putChoice(network: Network, tile: NetworkScratch, outputs: i32, choice: i32): void {
  tile.activations[outputs] = <f32>choice;
  for (let word = 0; word < network.words; word++)
    tile.activations[outputs + 1 + word] = tile.activations[outputs + network.choices + word];
}

/** Gives the log-probability of what it drew, but for terms that do not depend on the outputs. */
export function drawActions(network: Network, tile: NetworkScratch, outputs: i32, masks: usize, random: u32): f32 {
  const values = tile.activations;
  let squares = splat(0);
  for (let lever = 0; lever < network.deviations.count; lever += 4) {
    const deviations = network.deviations.at.vector(lever);
    if (!any(deviations)) continue;
    const scores = and(normals(random, lever), below(splat(0), deviations));
    values.setVector(outputs + lever, add(values.vector(outputs + lever), mul(scores, deviations)));
    squares = add(squares, mul(scores, scores));
  }
  const ofLevers: f32 = -0.5 * reduceAdd(squares);
  if (network.choices === 0) return ofLevers;
  softmax(network, tile, outputs, masks);
  const drawn = drawOption(network, tile, random);
  if (network.isDiscrete) putChoice(network, tile, outputs, drawn);
  else for (let at = 0; at < network.choices; at++) values[outputs + network.choiceAt + at] = at === drawn ? 1 : -1;
  return ofLevers + tile.options.log[drawn];
}

/** Without noise: the allowed discrete action with the highest output, and the first of equals. */
export function takeBestAction(network: Network, tile: NetworkScratch, outputs: i32, masks: usize): void {
  const values = tile.activations;
  let best = -1;
  for (let action = 0; action < network.choices; action++) {
    if (load<u8>(masks + <usize>action) === 0) continue;
    if (best < 0 || values[outputs + action] > values[outputs + best]) best = action;
  }
  putChoice(network, tile, outputs, max(best, 0));
}
