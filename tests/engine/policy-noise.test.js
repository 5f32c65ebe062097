import { isDeepStrictEqual } from "node:util";
import { createEnvironment, restoreBattle } from "enfilade";
import { expect, onTestFinished, test } from "vitest";
import { mean, start, versus } from "../support/battles.js";

const area = [0, 0, 100, 100];
const sight = { range: 40, angle: 360 };

/** Red has 300 tanks of the type `poor` and then 10 plain ones. All stand still. */
const crowd = (poor) =>
  versus(
    [
      { type: "poor", count: 300, area, behavior: "policy" },
      { count: 10, area, behavior: "policy" },
    ],
    [{ count: 200, area, behavior: "hold" }],
    { map: { size: [100, 100] }, types: { default: { sight, health: 1e6, speed: 0 }, poor } },
  );

/** A copy of what red observes in each of three ticks. */
async function observed(scenario, threads = 1) {
  const seen = [];
  const decide = ({ obs: { self, enemies, friends, target, missile, heard, radio }, ids, orders }) => {
    seen.push(
      structuredClone({
        self: { ...self },
        enemies: { ...enemies },
        friends: { ...friends },
        target: { ...target },
        missile: { ...missile },
        heard,
        radio,
      }),
    );
    orders.radio.set(ids.map((id) => id + 1));
    orders.autoGun.fill(1);
  };
  const observe = { enemies: 3, friends: 5, missile: true, radio: 1 };
  const battle = await start(scenario, { threads, policies: { red: { observe, every: 6, decide } } });
  battle.step(18);
  return { seen, hash: battle.hash() };
}

const errorsOf = (noisy, truth, axis) => [...noisy[axis]].map((value, place) => value - truth[axis][place]);
const meanProduct = (a, b) => mean(a.map((value, index) => value * b[index]));

test("sight.noise is a fresh normal error in each place, for its own type alone", async () => {
  const [truth, noisy] = [await observed(crowd({})), await observed(crowd({ sight: { noise: 2 } }))];
  // The built-in guns fought as before.
  expect(noisy.hash).toBe(truth.hash);
  const [before, now] = [1, 2].map((turn) => [noisy.seen[turn].friends, truth.seen[turn].friends]);
  const [x, y, earlier] = [errorsOf(...now, "dx"), errorsOf(...now, "dy"), errorsOf(...before, "dx")].map((errors) =>
    errors.slice(0, 1500),
  );
  for (const errors of [x, y]) {
    expect(Math.abs(mean(errors))).toBeLessThan(0.2);
    expect(Math.sqrt(meanProduct(errors, errors))).toBeCloseTo(2, 0.6);
    expect(mean(errors.map((error) => +(Math.abs(error) < 2)))).toBeCloseTo(0.683, 1);
  }
  for (const other of [y, earlier, [...x.slice(1), 0]]) expect(Math.abs(meanProduct(x, other)) / 4).toBeLessThan(0.1);

  const last = noisy.seen[2];
  expect(last.self).toEqual(truth.seen[2].self);
  for (const name of ["enemies", "friends", "target", "missile"]) {
    const [list, exact] = [last[name], truth.seen[2][name]];
    const isOff = errorsOf(list, exact, "dx").map((error) => error !== 0);
    expect(isOff, name).toContain(true);
    expect(isOff, name).toEqual([...list.present].map((present, place) => present === 1 && place < 300 * list.size));
    expect([list.id, list.distance[0]]).toEqual([exact.id, expect.closeTo(Math.hypot(list.dx[0], list.dy[0]), 4)]);
  }
  const row = last.target.id.findIndex((id, row) => id >= 0 && id === last.enemies.id[3 * row]);
  expect(last.target.dx[row]).toBe(last.enemies.dx[3 * row]);
});

test.each([0, 0.3, 1])("with a radio.loss of %d, a listener misses that share of the messages", async (loss) => {
  const [, before, { heard, radio, friends }] = (await observed(crowd({ radio: { loss } }))).seen;
  expect(mean([...heard.slice(0, 1500)])).toBeCloseTo(1 - loss, loss % 1 ? 1.1 : 9);
  expect(mean([...before.heard.slice(0, 1500)].map((was, place) => was * heard[place]))).toBeCloseTo(
    (1 - loss) ** 2,
    1,
  );
  expect([...heard.slice(1500)]).not.toContain(0);
  expect([...radio]).toEqual([...heard].map((isHeard, place) => isHeard * (friends.id[place] + 1)));
});

const unreliable = crowd({ sight: { noise: 20 }, radio: { loss: 0.5 } });

test("both are the same on any threads, differ by seed, and are in a snapshot", async () => {
  const { seen } = await observed(unreliable);
  expect(isDeepStrictEqual((await observed(unreliable, 3)).seen, seen)).toBe(true);
  expect((await observed({ ...unreliable, seed: 2 })).seen[2].heard).not.toEqual(seen[2].heard);

  const decide = ({ obs, orders }) => {
    orders.radio.fill(1);
    for (const row of orders.turn.keys()) orders.turn[row] = obs.friends.dx[row] / 99 + obs.heard[row] / 2;
  };
  const options = { threads: 1, policies: { red: { observe: { friends: 1, radio: 1 }, decide } } };
  const battle = await start(unreliable, options);
  battle.step(2);
  const copy = await restoreBattle(battle.snapshot(), options);
  onTestFinished(() => copy.dispose());
  for (const one of [battle, copy]) one.step(2);
  expect(copy.hash()).toBe(battle.hash());
});

test.each([0, 1])("agents observe the noise within their bounds, in version %i", async (version) => {
  const firstOf = async (scenario) => {
    const environment = await createEnvironment(scenario, { version, observe: { enemies: 2, friends: 2 } });
    onTestFinished(() => environment.dispose());
    return { values: (await environment.reset(1)).observations, ...environment.observationBounds };
  };
  const { values, low, high } = await firstOf(unreliable);
  expect(values).not.toEqual((await firstOf(crowd({}))).values);
  expect(values.filter((value, at) => !(value >= low[at % low.length] && value <= high[at % low.length]))).toHaveLength(
    0,
  );
});
