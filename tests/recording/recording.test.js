import { readFileSync } from "node:fs";
import {
  createBattle,
  diffRecordings,
  EventKind,
  InputError,
  openRecording,
  playRecording,
  RULES_VERSION,
  recordBattle,
} from "enfilade";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import fixture from "../fixtures/format-1.json";
import { start } from "../support/battles.js";
import { eventful, giveCommands, picture, playScript, script } from "../support/eventful.js";
import { editRecording, editSnapshot, splitFile, writeJson } from "../support/file-format.js";

const spacing = { keyframeEvery: 250, hashEvery: 50 };

async function record({ scenario = eventful, commands = script, from = 0, to = 1000 } = {}) {
  const battle = await createBattle(scenario, { threads: 1 });
  const pieces = [];
  playScript(battle, from, commands);
  const recorder = recordBattle(battle, (piece) => pieces.push(piece), spacing);
  playScript(battle, to, commands);
  recorder.finish();
  battle.dispose();
  return Buffer.concat(pieces);
}

async function play(recording, options = { threads: 1 }) {
  const playback = await playRecording(recording, options);
  onTestFinished(() => playback.dispose());
  return playback;
}

let file;
/** Of every tick of the same battle, with nobody recording. */
const hashes = [];

beforeAll(async () => {
  file = await record();
  const battle = await createBattle(eventful, { threads: 1 });
  for (; battle.tick <= 1000; battle.step()) {
    hashes.push(battle.hash());
    giveCommands(battle);
  }
  battle.dispose();
});

describe("recording", () => {
  test("holds the commands, hashes and keyframes, and leaves the battle as it would have been", () => {
    const recording = openRecording(file);
    expect(recording).toMatchObject({
      rules: RULES_VERSION,
      firstTick: 0,
      lastTick: 1000,
      isCutShort: false,
      keyframeTicks: [0, 250, 500, 750, 1000],
      commandTicks: [...script.keys()],
    });
    expect(recording.commandsAt(60)).toEqual(script.get(60));
    expect([...recording.hashes]).toEqual([...hashes.entries()].filter(([tick]) => tick % 50 === 0));
  });

  test("gives the same file however the steps are split", async () => {
    const battle = await start(eventful, { threads: 2 });
    const pieces = [];
    const recorder = recordBattle(battle, (piece) => pieces.push(piece), spacing);
    for (; battle.tick < 1000; battle.step()) giveCommands(battle);
    recorder.finish();
    recorder.finish();
    expect(Buffer.concat(pieces).equals(file)).toBe(true);
  });

  test("may start in the middle, with commands already queued", async () => {
    const battle = await start(eventful);
    playScript(battle, 200);
    giveCommands(battle);
    const pieces = [];
    const recorder = recordBattle(battle, (piece) => pieces.push(piece));
    battle.step(17);
    recorder.finish();
    const playback = await play(Buffer.concat(pieces));
    expect(playback.tick).toBe(200);
    await playback.play();
    expect(playback.battle.hash()).toBe(hashes[217]);
  });

  test("spaces keyframes more widely where the map costs more than the tanks", async () => {
    const keyframesOn = async (size) => {
      const battle = await start({ map: { size }, teams: [{ groups: [{ count: 300, behavior: "hold" }] }] });
      const pieces = [];
      recordBattle(battle, (piece) => pieces.push(piece));
      battle.step(1200);
      return openRecording(Buffer.concat(pieces)).keyframeTicks;
    };
    expect(await keyframesOn([100, 100])).toEqual([0, 600, 1200]);
    expect(await keyframesOn([1000, 1000])).toEqual([0]);
  });

  test("stops at a full disk, and what it wrote plays", async () => {
    const battle = await start(eventful);
    const room = splitFile(file).parts.find(({ tag, tick }) => tag === "KEYF" && tick === 250).end - 100;
    let written = Buffer.alloc(0);
    const write = (piece) => {
      written = Buffer.concat([written, piece]).subarray(0, room);
      if (written.length === room) throw new Error("no space left");
    };
    const recorder = recordBattle(battle, write, spacing);
    expect(() => playScript(battle, 400)).toThrow("no space left");
    playScript(battle, 400);
    recorder.finish();
    expect(battle.hash()).toBe(hashes[400]);
    expect(openRecording(written)).toMatchObject({ isCutShort: true, lastTick: 250, keyframeTicks: [0] });
  });
});

describe("playback", () => {
  test("checks every hash, on any thread count", async () => {
    const playback = await play(file, { threads: 2 });
    await playback.play();
    expect(playback).toMatchObject({ tick: 1000, mismatch: null, hashesChecked: 21, isApproximate: false });
  });

  test("seeks to 900, to 100, to 900, and anywhere else", async () => {
    const playback = await play(file);
    for (const tick of [900, 100, 900, 0, 60, 61, 200, 199, 201, 250, 1000, 333, 334]) {
      await playback.seek(tick);
      expect(playback.battle.hash(), `tick ${tick}`).toBe(hashes[tick]);
    }
    for (const tick of [-1, 1001, 0.5]) await expect(playback.seek(tick)).rejects.toThrow(/from 0 to 1000/);
  });

  test("takes seeks in turn when nobody waits for them, as on a timeline", async () => {
    const playback = await play(file);
    await Promise.all([800, 20, 510].map((tick) => playback.seek(tick)));
    expect(playback.battle.hash()).toBe(hashes[510]);
  });

  test("forks into a live battle without the recorded commands", async () => {
    const playback = await play(file);
    await playback.seek(200);
    const [same, other] = [await playback.fork(), await playback.fork()];
    onTestFinished(() => [same, other].map((battle) => battle.dispose()));
    playScript(same, 400);
    other.step(200);
    await playback.play(400);
    expect([same.hash(), playback.battle.hash()]).toEqual([hashes[400], hashes[400]]);
    expect(other.tanks.count).toBe(same.tanks.count - 4);
  });

  test("hands over every event", async () => {
    const playback = await play(file, { threads: 1, events: true });
    let launches = 0;
    await playback.play(600, ({ events }) => {
      launches += events.kind.filter((kind) => kind === EventKind.launch).length;
    });
    expect(launches).toBe(playback.battle.teams.reduce((sum, team) => sum + team.shots, 0));
  });

  test("names the first hash that differs, and returns to the recording at the next keyframe", async () => {
    const playback = await play(
      editRecording(file, ({ tag, tick }) => (tag === "CMDS" && tick === 60 ? [] : undefined)),
    );
    await playback.play(249);
    expect(playback.isApproximate).toBe(true);
    await playback.play();
    expect(playback.mismatch).toMatchObject({ tick: 100, recorded: hashes[100] });
    expect(playback.battle.hash()).toBe(hashes[1000]);
    expect(playback.isApproximate).toBe(false);
  });
});

describe("a recording made under other rules", () => {
  test("of format 1 opens whole, and shows the recorded keyframes", async () => {
    const playback = await play(readFileSync(new URL("../fixtures/format-1.recording", import.meta.url)));
    expect(playback.recording).toMatchObject({ isCutShort: false, lastTick: 400, keyframeTicks: [0, 200, 400] });
    for (const keyframe of fixture.keyframes) {
      await playback.play(keyframe.tick);
      expect(picture(playback.battle)).toEqual(keyframe);
    }
  });

  test("is exact at its keyframes and approximate between them", async () => {
    // To this release, it is as if that one had driven tanks at another speed, and had room for a spawn where this has none.
    const old = editRecording(file, (part) => {
      if (part.tag === "HEAD") return { ...part, body: writeJson({ rules: 0 }) };
      if (part.tag === "CMDS" && part.tick === 200) {
        return { ...part, body: writeJson([{ type: "spawn", team: "red", group: { count: 9, area: [0, 0, 2, 2] } }]) };
      }
      if (part.tag !== "KEYF") return part;
      const slower = ({ header }) => Object.assign(header.scenario.types[0], { speed: 3 });
      return { ...part, body: editSnapshot(part.body, slower) };
    });
    const playback = await play(old);
    expect(playback.hasOtherRules).toBe(true);
    for (const tick of [100, 250, 300, 500, 1000]) {
      await playback.play(tick);
      const isKeyframe = tick % 250 === 0;
      expect([playback.isApproximate, playback.battle.hash() === hashes[tick]]).toEqual([!isKeyframe, isKeyframe]);
    }
    expect(await diffRecordings(old, file)).toMatchObject({ isApproximate: true });
  });
});

describe("a file", () => {
  test("cut short anywhere plays up to its last whole part, and says so", async () => {
    const { parts } = splitFile(file);
    const playable = parts.find(({ tag }) => tag === "KEYF").end;
    for (const { start, end } of parts) {
      for (const size of [start, start + 7, end - 1]) {
        const open = () => openRecording(file.subarray(0, size));
        if (size < playable) expect(open).toThrow(/cut short before/);
        else expect(open()).toMatchObject({ isCutShort: true, lastTick: parts.findLast((p) => p.end <= size).tick });
      }
    }
    const cut = parts.find(({ tag, tick }) => tag === "KEYF" && tick === 500).start + 300;
    // A crash may also leave zeros in place of the last writes.
    for (const bytes of [file.subarray(0, cut), Buffer.from(file).fill(0, cut)]) {
      const playback = await play(bytes);
      await playback.play();
      expect([playback.recording.isCutShort, playback.battle.hash()]).toEqual([true, hashes[500]]);
    }
  });

  test("that is damaged, foreign or newer is refused with the reason", () => {
    const open = (bytes) => () => openRecording(bytes);
    for (let offset = 12; offset < file.length; offset += 97) {
      expect(open(file.with(offset, file[offset] ^ 1))).toThrow(/damaged: the part at byte \d+/);
    }
    expect(open(file.with(8, 7))).toThrow(/newer format 7/);
    expect(open(Buffer.from("tick,team\n"))).toThrow(InputError);
    expect(open(openRecording(file).keyframeAt(0))).toThrow("this is a snapshot, not a recording");
    expect(open(editRecording(file, (part) => (part.tick === 50 ? { ...part, tick: 900 } : part)))).toThrow(/backward/);
  });

  test("has its commands checked like any others", async () => {
    const body = writeJson([{ type: "drive", tank: 1e6, throttle: 1, turn: 0 }]);
    const playback = await play(editRecording(file, (part) => (part.tag === "CMDS" ? { ...part, body } : part)));
    await expect(playback.play()).rejects.toThrow(/command at tick 0 .* there is no tank 1000000/);
  });
});

describe("diffRecordings", () => {
  test("finds nothing between equal recordings", async () => {
    expect(await diffRecordings(file, await record())).toBeNull();
  });

  test("names the first tick, unit and column, though it falls between hashes", async () => {
    const commands = new Map([...script, [417, [{ type: "aim", tank: 0, at: [7, 22] }]]]);
    const difference = { tick: 418, table: "tanks", unit: 0, column: "barrel", isApproximate: false };
    expect(await diffRecordings(file, await record({ commands }))).toMatchObject(difference);
  });

  test("finds where a changed rule first tells", async () => {
    const scenario = { ...eventful, weapons: { ...eventful.weapons, shell: { damage: 11 } } };
    const { table, column, a, b } = await diffRecordings(file, await record({ scenario, to: 300 }));
    expect([table, column, a - b]).toEqual([expect.stringMatching(/tanks|buildings/), "health", 1000]);
  });

  test("tells when one only starts later or ends sooner", async () => {
    const span = { table: "recording", unit: null };
    expect(await diffRecordings(file, await record({ to: 130 }))).toMatchObject({
      ...span,
      column: "lastTick",
      b: 130,
    });
    expect(await diffRecordings(file, await record({ from: 910 }))).toMatchObject({ ...span, column: "firstTick" });
  });
});
