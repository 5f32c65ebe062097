import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { writeNetwork } from "enfilade";
import { beforeAll, describe, expect, test } from "vitest";
import { circlesIn } from "../../src/experiments/tournament/circles.js";
import { rate } from "../../src/experiments/tournament/ratings.js";
import { standingsOf } from "../../src/experiments/tournament/standings.js";
import { seededRandom } from "../support/random.js";
import { brawl, workbench } from "../support/sweeps.js";

const { pathOf, read, write, writeBytes, rowsOf, enfilade } = workbench();
const meeting = (pair, games, points) => ({ pair, games, points, trials: games });

describe("ratings", () => {
  test("of two are their log odds, with Woolf's interval", () => {
    // With the drawn game that is added, 100 points to 10.
    const [one, other] = rate(2, [meeting([0, 1], 109, 99.5)]);
    expect([one.rating, other.rating]).toEqual([expect.closeTo(200, 5), expect.closeTo(-200, 5)]);
    expect(one.high - one.rating).toBeCloseTo((1.96 * Math.sqrt(1 / 100 + 1 / 10) * 200) / Math.LN10, 1);
  });

  test("are finite and in order when every game went to the stronger", () => {
    const places = [...Array(12).keys()];
    const ratings = rate(
      12,
      places.flatMap((one) => places.slice(one + 1).map((other) => meeting([one, other], 1e4, 1e4))),
    );
    expect(ratings.flatMap(Object.values).every(Number.isFinite)).toBe(true);
    expect(ratings.toSorted((a, b) => b.rating - a.rating)).toEqual(ratings);
  });

  test("have intervals that hold the truth about 19 times in 20", () => {
    const [random, truth] = [seededRandom(3), [150, 50, -20, -180]];
    const play = (one, other) => {
      const chance = 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400));
      return meeting([one, other], 20, Array.from({ length: 20 }, random).filter((draw) => draw < chance).length);
    };
    const holds = Array.from({ length: 500 }).flatMap(() => {
      const ratings = rate(4, [play(0, 1), play(0, 2), play(0, 3), play(1, 2), play(1, 3), play(2, 3)]);
      return ratings.map(({ low, high }, entrant) => low < truth[entrant] && truth[entrant] < high);
    });
    expect(Math.abs(holds.filter(Boolean).length / holds.length - 0.955)).toBeLessThan(0.02);
  });
});

test.each([
  [[[1, 2], [2], []], []],
  [[[1], [2], [0], [0, 1, 2]], [[0, 1, 2]]],
  [[[1], [2], [3], [0]], [[0, 1, 2, 3]]],
])("the circles in %j", (beats, circles) => expect(circlesIn(beats)).toEqual(circles));

describe("standings", () => {
  /** `winnerOf` gives a game's winner, or undefined if it failed for a cause that is nobody's. */
  function standings(count, seeds, winnerOf, endingOf = (seed) => seed) {
    const entrants = Array.from({ length: count }, (_, place) => ({ name: `${place}` }));
    const pairs = entrants.flatMap((_, one) => entrants.slice(0, one).map((_, other) => [other, one]));
    const gameOf = (pair, seed) => {
      const winner = winnerOf(pair);
      return { run: { seed }, winner, error: winner === undefined ? "no room" : "", ending: endingOf(seed) };
    };
    const gamesOf = (pair) => Array.from({ length: 2 * seeds }, (_, game) => gameOf(pair, game >> 1));
    return standingsOf({ tournament: { entrants }, matches: pairs.map((pair) => ({ pair, games: gamesOf(pair) })) });
  }

  test.each([
    [64, 10],
    [24, 2],
  ])("of %i equal entrants on %i seeds seldom have a circle", (count, seeds) => {
    const random = seededRandom(5);
    const hasCircle = () => standings(count, seeds, (pair) => pair[+(random() < 0.5)]).circles.length > 0;
    expect(Array.from({ length: 8 }, hasCircle).filter(Boolean).length).toBeLessThan(2);
  });

  test("show a real circle among 64 entrants", () => {
    const random = seededRandom(6);
    const winnerOf = ([one, other]) => (other > 2 ? [one, other][+(random() < 0.5)] : other - one === 1 ? one : other);
    expect(standings(64, 10, winnerOf).circles).toEqual([["0", "1", "2"]]);
  });

  test("give no rating to an entrant with no result", () => {
    const { ranking } = standings(3, 4, ([one, other]) => (one === 0 ? undefined : other));
    expect(ranking.map(({ name, rating }) => [name, Math.sign(rating)])).toEqual([
      ["2", 1],
      ["1", -1],
      ["0", Number.NaN],
    ]);
  });

  test("are no surer for seeds that all give the same battle", () => {
    const [one, many] = [1, 50].map((seeds) =>
      standings(
        2,
        seeds,
        ([one]) => one,
        () => "same",
      ),
    );
    expect([many.oneTrials, many.ranking[0].low]).toEqual([1, one.ranking[0].low]);
  });
});

describe("a tournament", () => {
  write("idle.js", "export default { decide() {} };");
  const ranked = (words) => {
    const { stdout, stderr } = enfilade("tournament brawl.json --jobs 2 --json", words);
    expect(stderr).toBe("");
    return JSON.parse(stdout);
  };
  let first;
  beforeAll(() => {
    first = ranked("idle.js advance --seeds 4 --out cup");
  });

  test("plays both sides, and ranks the best first", () => {
    expect(first.ranking).toMatchObject([
      { name: "advance", wins: 8 },
      { name: "idle.js", losses: 8 },
    ]);
    expect(first.ranking[0].low).toBeLessThan(first.ranking[0].rating);
    const sides = rowsOf(`${first.pairings[0].folder}/runs.csv`).map((row) => `${row["entrants.red"]} ${row.winner}`);
    expect(new Set(sides)).toEqual(new Set(["advance red", "idle.js blue"]));
  });

  test("gives a new entrant only its own games, and the same ranking from shards", () => {
    const more = ranked("hold advance ./idle.js --seeds 4 --out cup");
    expect(more).toMatchObject({ games: 24, newGames: 16, missing: 0 });
    const shard = "hold advance ./idle.js --seeds 4 --out shards";
    expect(ranked(`${shard} --shard 2/2`)).toEqual({ games: 12, newGames: 12 });
    expect(enfilade("report shards").stdout).toContain("Missing: 12 of 24 games, from shard 1 of 2.");
    expect(ranked(shard)).toMatchObject({ newGames: 12, ranking: more.ranking });
  });

  test("lists a command for each game, which leads to the same hash", () => {
    const { folder } = first.pairings[0];
    expect(read("cup/report.html")).toContain(`enfilade report ${folder} --run 8`);
    const [, fight] = /^ {2}enfilade (run .*)$/m.exec(enfilade(`report ${folder} --run 8`).stdout);
    const { hash } = rowsOf(`${folder}/runs.csv`).find(({ run }) => run === "8");
    expect(JSON.parse(enfilade(fight, "--json").stdout).hash).toBe(hash);
  });

  test("says when the results go round in a circle", () => {
    // Each shows its hand by how fast it turns at first, and fires only at the hand that it beats.
    const hands = ["rock", "paper", "scissors"].map((name, hand) =>
      write(
        `${name}.js`,
        `export default { observe: { enemies: 1 }, memory: 1, decide({ tick, obs, orders, memory }) {
          if (tick === 0) orders.throttle[0] = ${(hand + 1) / 4};
          const shown = Math.round(Math.abs(Math.abs(obs.self.x[0] + obs.enemies.dx[0] - 20) - 5) * 40) - 1;
          if (tick === 1) memory[0] = +(shown === ${(hand + 2) % 3});
          orders.autoGun[0] = memory[0];
        } };`,
      ),
    );
    const teams = [0, 1].map((side) => ({ groups: [{ at: [[15 + 10 * side, 10]], heading: 180 * side }] }));
    write("duel.json", {
      map: { size: [40, 20] },
      types: { default: { speed: 6, health: 20 } },
      teams,
      end: { ticks: 600 },
    });
    expect(enfilade("tournament duel.json --seeds 2 --jobs 1 --out hands", hands).stdout).toContain(
      "a circle: rock.js beats scissors.js, which beats paper.js, which beats rock.js.",
    );
  });

  test("takes a network, which a sweep can vary too, to the same hash", () => {
    const layers = [{ inputs: 17, outputs: 2, weights: new Float32Array(34), biases: [1, 0] }];
    writeBytes("on.safetensors", writeNetwork({ observe: { enemies: 1 }, every: 6, control: "driving", layers }));
    const { pairings, failed } = ranked("on.safetensors tactical --seeds 1 --out net");
    const game = rowsOf(`${pairings[0].folder}/runs.csv`).find(({ run }) => run === "1");
    expect([failed, game["entrants.red"]]).toEqual([0, "on.safetensors"]);
    const behaviors = "--vary teams.red.groups.0.behavior=policy --vary teams.blue.groups.0.behavior=tactical";
    enfilade(`sweep brawl.json ${behaviors} --vary policies.red=on.safetensors,none --seeds 1 --jobs 1 --out varied`);
    expect(rowsOf("varied/runs.csv").map(({ hash }) => hash === game.hash)).toEqual([true, false]);
  });

  test("goes on past an entrant that throws, and says so", () => {
    write("frail.js", 'export default { decide() { throw new Error("<no>"); } };');
    const { status, stdout } = enfilade("tournament brawl.json advance idle.js frail.js --seeds 1 --jobs 1 --out cup");
    expect([status, stdout]).toEqual([1, expect.stringContaining("Failed: 4 games")]);
    expect(read("cup/report.html")).not.toMatch(/<no>|NaN/);
  });

  test.each([
    ["throws", 'throw new Error("no wingman")'],
    ["exits", "process.exit(3)"],
    ["hangs", "for (;;);"],
  ])("an entrant that %s when it is losing loses that game", (name, fault) => {
    const decide = `decide({ count, orders }) { if (count === 2) ${fault}; orders.autoGun.fill(1); orders.autoDrive.fill(1); }`;
    write(`${name}.js`, `export default { ${decide} };`);
    const { status, stdout } = enfilade(
      `tournament brawl.json ${name}.js advance --seeds 1 --timeout 1 --jobs 2 --json --out ${name}`,
    );
    const { ranking, forfeits } = JSON.parse(stdout);
    expect([status, forfeits, ranking[1]]).toMatchObject([1, 2, { name: `${name}.js`, wins: 0, losses: 2 }]);
  });

  test("sends what an entrant logs to standard error", () => {
    const logs = 'console.log("one"); console.table(["two"]); process.stdout.write("three"); Promise.reject("four");';
    write("chatty.js", `export default { every: 600, decide() { ${logs} } };`);
    const { stdout, stderr } = enfilade("tournament brawl.json chatty.js advance --seeds 1 --jobs 1 --json --out chat");
    expect([JSON.parse(stdout).failed, stderr]).toEqual([0, expect.stringMatching(/one.*two.*three.*four/s)]);
  });

  test("has each entrant guide its own team's missiles", () => {
    const armed = { ...brawl(), weapons: { dart: { base: "seeker", guidance: "policy" } } };
    armed.types.default.weapons = ["dart"];
    write("armed.json", armed);
    const guide = (steering) => `export default { decide({ unit, obs, orders }) {
      if (new Set(obs.self.team).size > 1) throw new Error("it was given the other's units");
      orders.autoGun.fill(1);
      if (unit === "tank") orders.autoDrive.fill(1);
      else ${steering};
    } };`;
    const entrants = [
      write("homes.js", guide("orders.autoDrive.fill(1)")),
      write("strays.js", guide("orders.ay.fill(999)")),
    ];
    const { stdout } = enfilade("tournament armed.json advance --seeds 2 --jobs 1 --json --out armed", entrants);
    const { ranking, failed, pairings } = JSON.parse(stdout);
    expect([failed, ranking[2]]).toMatchObject([0, { name: "strays.js", losses: 8 }]);

    const { folder } = pairings.at(-1);
    const [, fight] = /^ {2}enfilade (run .*)$/m.exec(enfilade(`report ${folder} --run 1`).stdout);
    const { hash } = rowsOf(`${folder}/runs.csv`)[0];
    expect(JSON.parse(enfilade(fight, "--json --record armed.recording").stdout).hash).toBe(hash);
    expect(JSON.parse(enfilade("replay armed.recording --json").stdout)).toMatchObject({ hash, commands: 0 });
  });

  write("three.json", { ...brawl(), teams: [...brawl().teams, {}] });
  write("broken.js", "export default {");
  test.each([
    ["brawl.json hold --out no", "from 2 to 64 entrants"],
    ["brawl.json hold advnace --out no", 'did you mean "advance"'],
    ["brawl.json idle.js ./idle.js --out no", "the same entrant as idle.js"],
    ["brawl.json hold broken.js --out no", "broken.js:1:17"],
    ["three.json hold advance --out no", "needs two teams"],
    ["brawl.json chase wander --seed 5 --out cup", "a different first seed"],
  ])("%s is refused", (words, message) => {
    expect(enfilade("tournament", words)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(existsSync(pathOf("no"))).toBe(false);
  });
});

test("a tournament's folder of format 1 is ranked, with its forfeits", () => {
  const { stdout } = enfilade("report", [resolve("tests/fixtures/tournament-format-1")], "--out old");
  expect(stdout).toMatch(/Failed: 4 games in an entrant's own code.*frail\.js +-\d+ .* 0 +0 +4\n/s);
});
