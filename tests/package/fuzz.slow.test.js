// The readers of maps, recordings and links, on damaged input: a clear refusal or a battle that runs, and nothing else.
// Snapshots have the same in snapshot-refusals.test.js. FUZZ_ROUNDS=20000 goes on for longer.
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import {
  createBattle,
  InputError,
  linkFragment,
  playRecording,
  readLinkFragment,
  recordBattle,
} from "../../build/checked/index.js";
import { eventful, script } from "../support/eventful.js";
import { editRecording, readJson, word, writeJson } from "../support/file-format.js";
import { seededRandom } from "../support/random.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 200);
const ODD_VALUES = [
  null,
  true,
  "",
  "__proto__",
  "x",
  -1,
  0,
  0.5,
  1,
  3,
  255,
  2 ** 31,
  1e300,
  -1e300,
  [],
  {},
  [[]],
  [0, 0],
];

const pickWith = (random, list) => list[Math.floor(random() * list.length)];

function damageBytes(random, original, alphabet) {
  const bytes = [...original];
  for (let edits = 1 + Math.floor(random() * 3); edits > 0; edits--) {
    const byte = alphabet ? pickWith(random, alphabet) : Math.floor(random() * 256);
    bytes.splice(
      Math.floor(random() * bytes.length),
      pickWith(random, [0, 1, 1, 1, 9]),
      ...pickWith(random, [[], [byte], [byte]]),
    );
  }
  return Buffer.from(bytes);
}

/** Replaces one value, at any depth. */
function damageJson(random, value) {
  const keys = value !== null && typeof value === "object" ? Object.keys(value) : [];
  if (keys.length === 0 || random() < 0.05) return pickWith(random, ODD_VALUES);
  const key = pickWith(random, keys);
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: damageJson(random, value[key]) });
}

async function fuzz(attempt) {
  const outcomes = new Set();
  for (let seed = 1; seed <= ROUNDS; seed++) {
    try {
      await attempt(seededRandom(seed));
      outcomes.add("ran");
    } catch (cause) {
      if (!(cause instanceof InputError)) throw new Error(`Seed ${seed}: ${cause.message}`, { cause });
      outcomes.add("refused");
    }
  }
  expect([...outcomes].sort()).toEqual(["ran", "refused"]);
}

async function fight(scenario, commands = []) {
  const battle = await createBattle(scenario, { threads: 1 });
  try {
    for (const command of commands) battle.command(command);
    battle.step(10);
  } finally {
    battle.dispose();
  }
}

test("a Moving AI map", () => {
  const map = Buffer.from(`type octile\nheight 6\nwidth 12\nmap\n${"..@@..WW.T..\n............\n".repeat(3)}`);
  const teams = ["red", "blue"].map((name) => ({ name, groups: [{ count: 3 }] }));
  return fuzz((random) => {
    const damaged = damageBytes(random, map, pickWith(random, [Buffer.from(".@W"), Buffer.from("09 \r\n-e."), null]));
    return fight({ map: { file: `data:;base64,${damaged.toString("base64")}` }, teams });
  });
});

test("a recording, also with its checksums made good", async () => {
  const battle = await createBattle(eventful, { threads: 1 });
  const pieces = [];
  const recorder = recordBattle(battle, (piece) => pieces.push(piece), { keyframeEvery: 20, hashEvery: 5 });
  for (const commands of script.values()) {
    for (const command of commands) battle.command(command);
    battle.step(4);
  }
  recorder.finish();
  battle.dispose();
  const recording = Buffer.concat(pieces);

  await fuzz(async (random) => {
    const damagePart = (part) => {
      if (random() > 0.1) return part;
      const isJson = ["HEAD", "CMDS"].includes(part.tag);
      const body = isJson ? writeJson(damageJson(random, readJson(part.body))) : damageBytes(random, part.body);
      return pickWith(random, [
        [],
        [part, part],
        { ...part, tick: pickWith(random, [0, 7, 2 ** 32 - 1]) },
        { ...part, body },
        { ...part, body },
      ]);
    };
    const playback = await playRecording(
      random() < 0.2 ? damageBytes(random, recording) : editRecording(recording, damagePart),
      { threads: 1 },
    );
    try {
      await playback.play(Math.min(playback.recording.lastTick, playback.recording.firstTick + 100));
    } finally {
      playback.dispose();
    }
  });
});

test("a link, also with its checksum made good", () => {
  const sound = { scenario: eventful, tick: 5, commands: [[0, [...script.values()].flat().slice(0, 3)]] };
  const [prefix] = linkFragment(eventful).match(/^.*?=/);
  return fuzz((random) => {
    const packed = random() < 0.2 ? damageBytes(random, writeJson(sound)) : writeJson(damageJson(random, sound));
    const { scenario, commands } = readLinkFragment(
      prefix + Buffer.concat([word(crc32(packed)), packed]).toString("base64url"),
    );
    return fight(
      scenario,
      commands.flatMap(([, given]) => given),
    );
  });
});
