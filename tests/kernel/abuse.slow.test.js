// Random battles on a kernel with bounds checks. ABUSE_SECONDS=1800 runs fresh seeds for that long; ABUSE_SEED=n starts there.
import { expect, test } from "vitest";
import { Cell, createBattle, InputError, restoreBattle } from "../../build/checked/index.js";
import { randomBattle } from "../support/random-battles.js";

const TICKS = 150;
const seconds = Number(process.env.ABUSE_SECONDS ?? 0);
const firstSeed = Number(process.env.ABUSE_SEED ?? 1);

/** What is wrong with the battle, given the health of its tanks a tick ago and how many shots have ended so far. */
function faultIn(battle, healthBefore, ended) {
  const { tanks, missiles, teams } = battle;
  for (const [name, column] of [...Object.entries(tanks), ...Object.entries(missiles)]) {
    if (name !== "count" && !column.every(Number.isFinite)) return `${name} is not finite`;
  }
  if (healthBefore.some((health, id) => tanks.health[id] > health)) return "health rose";
  const shots = teams.reduce((sum, team) => sum + team.shots, 0);
  if (shots !== ended + missiles.count) return `${shots} shots, ${ended} ended, ${missiles.count} in flight`;

  const { cells, columns, rows, cellSize } = battle.scene().ground;
  const standing = battle.buildings.health.every((health) => health > 0);
  for (let id = 0; id < tanks.count; id++) {
    const [column, row] = [tanks.x[id], tanks.y[id]].map((value) => Math.floor(value / cellSize));
    const cell = column < 0 || row < 0 || column >= columns || row >= rows ? Cell.wall : cells[row * columns + column];
    if (cell === Cell.wall || cell === Cell.water || (cell === Cell.building && standing))
      return `tank ${id} is in a wall`;
  }
  return null;
}

/** Gives false if the scenario is refused. */
async function abuse(seed) {
  const { scenario, policies, command, random } = randomBattle(seed);
  const refuse = (error) => {
    if (!(error instanceof InputError)) throw error;
  };
  const battle = await createBattle(scenario, { threads: 1, events: true, policies }).catch(refuse);
  if (!battle) return false;
  let twin = await restoreBattle(battle.snapshot(), { threads: seed % 8 === 0 ? 3 : 1, policies });
  try {
    const restoreAt = Math.floor(random() * TICKS);
    for (let ended = 0; battle.tick < TICKS; ) {
      const next = random() < 0.2 && command(battle);
      try {
        for (const each of next ? [battle, twin] : []) each.command(next);
      } catch (error) {
        refuse(error);
      }
      if (battle.tick === restoreAt) {
        twin.dispose();
        twin = await restoreBattle(battle.snapshot(), { threads: twin.threads, policies });
      }
      const { health } = battle.tanks;
      const flying = new Set(battle.missiles.id);
      for (const each of [battle, twin]) each.step();
      // A shot has ended when an event tells of it and it is no longer in flight.
      const stillFlying = new Set(battle.missiles.id);
      ended += new Set(battle.events.missile.filter((id) => !stillFlying.has(id))).size;
      const isLost = [...flying].some((id) => !stillFlying.has(id) && !battle.events.missile.includes(id));
      const fault = isLost ? "a missile vanished" : faultIn(battle, health, ended);
      if (fault || twin.hash() !== battle.hash())
        throw new Error(`tick ${battle.tick}: ${fault ?? "the twin drifted"}`);
    }
  } finally {
    battle.dispose();
    twin.dispose();
  }
  return true;
}

test("random battles keep every invariant, on any thread count and across a snapshot", {
  timeout: (seconds + 300) * 1000,
}, async () => {
  const until = Date.now() + 1000 * seconds;
  let [seed, ran] = [firstSeed, 0];
  for (; seed < firstSeed + 60 || Date.now() < until; seed++) {
    ran += await abuse(seed).catch((cause) => Promise.reject(new Error(`Seed ${seed}: ${cause.message}`, { cause })));
  }
  if (seconds > 0) console.log(`${ran} battles from seeds ${firstSeed} to ${seed - 1}`);
  expect(ran).toBeGreaterThan((seed - firstSeed) / 2);
});
