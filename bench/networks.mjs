// What a network's decision, a veteran's tick and a step of training cost, in baselines: a baseline is one tank's tick in
// the melee that is written in JavaScript, timed beside each row. It fails if a row is over its limit.
//   node bench/networks.mjs [--tanks 1000,1000000] [--task kite-v1] [--steps 1000000]
import { parseArgs } from "node:util";
import { benchWorkloads, createBattle, loadPolicy, loadScenario, scaleScenario, train } from "enfilade";
import { baseline, median, time } from "./timing.mjs";

const text = (value) => ({ type: "string", default: value });
const { values } = parseArgs({
  options: { tanks: text("1000,1000000"), task: text("kite-v1"), steps: text("1000000") },
});

async function report(what, nanos, limit) {
  const baselines = nanos / (await baseline());
  console.log(
    `${what}: ${nanos.toFixed(0)} ns, ${baselines.toFixed(2)} baselines, ${baselines <= limit ? "within" : "OVER"} the limit of ${limit}`,
  );
  if (baselines > limit) process.exitCode = 1;
}

/** The cost of a product does not depend on its numbers. */
function networkOf(widths) {
  const floats = (length) => Float32Array.from({ length }, (_, index) => Math.sin(index * index) / 5);
  const layerOf = (outputs, index) => ({
    inputs: widths[index],
    outputs,
    weights: floats(widths[index] * outputs),
    biases: floats(outputs),
  });
  return { every: 1, layers: widths.slice(1).map(layerOf) };
}

const obeying = (team) => ({ ...team, groups: team.groups.map((group) => ({ ...group, behavior: "policy" })) });
const livingIn = (battle) => battle.teams.reduce((sum, team) => sum + team.alive, 0);

/** A tick's time outside its phases is the policies': listing, observing, the network and the orders. */
async function decisionCost(tanks) {
  const melee = benchWorkloads.melee.scenario(tanks);
  const network = networkOf([73, 64, 64, 4]);
  const options = { threads: 1, profile: true, policies: { red: network, blue: network } };
  const battle = await createBattle({ ...melee, teams: melee.teams.map(obeying) }, options);
  const inPhases = () => Object.values(battle.profile.phaseMs).reduce((sum, milliseconds) => sum + milliseconds);
  const costs = Array.from({ length: Math.max(5, Math.ceil(300_000 / tanks)) }, () => {
    const [living, before] = [livingIn(battle), inPhases()];
    return (1e6 * (time(() => battle.step()) - (inPhases() - before))) / living;
  });
  battle.dispose();
  return median(costs);
}

/** The whole of a tick, with the veteran in every tank, in the battle's second second. */
async function veteranCost(scenario) {
  const veteran = await loadPolicy("enfilade:veteran");
  const battle = await createBattle(
    { ...scenario, tickRate: 60, networks: {}, teams: scenario.teams.map(obeying) },
    { threads: 1, policies: { red: veteran, blue: veteran } },
  );
  battle.step(64);
  const living = livingIn(battle);
  const milliseconds = time(() => battle.step(64));
  battle.dispose();
  return (1e6 * milliseconds) / 64 / living;
}

async function trainingCost(threads) {
  let stepsPerSecond;
  const onProgress = (progress) => ({ stepsPerSecond } = progress);
  await train(values.task, { steps: Number(values.steps), threads, scoreEpisodes: 0, onProgress });
  return 1e9 / stepsPerSecond;
}

for (const tanks of values.tanks.split(",").map(Number)) {
  await report(`A decision of a 73-64-64-4 network among ${tanks} tanks, on one thread`, await decisionCost(tanks), 3);
  const battles = {
    clash: scaleScenario(await loadScenario("clash"), tanks),
    "trained-army": scaleScenario(await loadScenario("trained-army"), tanks),
    melee: benchWorkloads.melee.scenario(tanks),
  };
  for (const [name, scenario] of Object.entries(battles)) {
    await report(`A veteran's tick in ${name} among ${tanks} tanks`, await veteranCost(scenario), 0.5);
  }
}
await report(`A step of training on ${values.task}, on two threads`, await trainingCost(2), 8);
