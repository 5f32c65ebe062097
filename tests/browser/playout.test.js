import { expect, test } from "vitest";
import { Playout } from "../../src/browser/playout.ts";

const REFRESH = 1000 / 60;

/** Runs ticks of those costs, paced to a rate, beside a screen. Gives the battle's time at each refresh, and its delay. */
function watch(costOf, ticksPerSecond, seconds) {
  let shown;
  const playout = new Playout((item) => {
    shown = item;
  });
  playout.add({ tick: 0 }, 0);
  const interval = 1000 / ticksPerSecond;
  const refreshes = [];
  for (let now = 3, tick = 1, doneAt = costOf(1); now < 1000 * seconds; now += REFRESH) {
    while (doneAt <= now) {
      playout.add({ tick }, doneAt);
      doneAt = Math.max(doneAt, tick * interval) + costOf(++tick);
    }
    const blend = playout.advance(now, 1 / interval, Math.min(1 / interval, 1 / costOf(1)));
    refreshes.push({ time: shown.tick - 1 + blend, newest: tick - 1 });
  }
  const settled = refreshes.slice(refreshes.length / 2);
  const steps = settled.slice(1).map(({ time }, index) => time - settled[index].time);
  const mean = steps.reduce((sum, step) => sum + step) / steps.length;
  return {
    rate: 60 * mean,
    unevenness: Math.max(...steps.map((step) => Math.abs(step / mean - 1))),
    delay: Math.max(...settled.map(({ time, newest }) => newest - time)),
  };
}

test.each([
  ["keeps up", 5, 60],
  ["falls behind", 14, 6000 / (15 * 14)],
  ["falls far behind", 90, 6000 / (15 * 90)],
])("motion is even in a battle that %s, though every sixth tick costs ten", (_, cost, rate) => {
  const seen = watch((tick) => (tick % 6 === 0 ? 10 * cost : cost), 60, 30);
  expect(seen.rate / rate).toBeCloseTo(1, 1);
  expect(seen.unevenness).toBeLessThan(0.2);
  expect(seen.delay).toBeLessThan(7);
});

test.each([3, 10, 60])("even ticks at %d a second are shown at most a tick late", (rate) => {
  const seen = watch(() => 2, rate, 12);
  expect(seen.unevenness).toBeLessThan(0.02);
  expect(seen.delay).toBeLessThan(1.05);
});

test("one long stall leaves no lasting delay", () => {
  expect(watch((tick) => (tick === 60 ? 900 : 2), 60, 14).delay).toBeLessThan(1.05);
});
