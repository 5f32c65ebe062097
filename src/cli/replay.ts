import type { Command } from "commander";
import { type Playback, playRecording, RULES_VERSION, Sampler } from "../index.js";
import { grouped, limits, refuseIn } from "../input/index.js";
import { commandsBefore, commandsText } from "./given-commands.js";
import { threadsOption, wholeNumber } from "./options.js";
import {
  addOutputOptions,
  checkOutputs,
  type OutputOptions,
  openTables,
  saveSnapshot,
  writesOnlyFiles,
} from "./outputs.js";
import { clearProgress, withProgress } from "./progress.js";
import { blaming, withFile } from "./saved-files.js";
import { deferStopSignals } from "./signals.js";
import { summarize, summaryJson, summaryText } from "./summary.js";
import { complain } from "./terminal.js";

interface ReplayOptions extends OutputOptions {
  from?: number;
  ticks?: number;
  threads?: number;
  json?: boolean;
}

async function play(path: string, playback: Playback, options: ReplayOptions): Promise<void> {
  const { firstTick, lastTick } = playback.recording;
  const { from = firstTick, ticks = lastTick } = options;
  const outside = [from, ticks].find((tick) => tick < firstTick || tick > lastTick);
  if (outside !== undefined) refuseIn(path, `it holds ticks ${firstTick} to ${lastTick}, and not ${outside}`);
  if (from > ticks) refuseIn(path, `--from ${from} is past --ticks ${ticks}`);

  await playback.seek(from);
  const addSample = openTables(options);
  const sampler = addSample && new Sampler(options.every, addSample);
  if (writesOnlyFiles(options)) deferStopSignals(clearProgress);
  sampler?.see(playback.battle);
  await withProgress({
    isOver: () => playback.tick >= ticks,
    async advance(stride) {
      for (const end = Math.min(ticks, playback.tick + stride); playback.tick < end; ) {
        await playback.play(Math.min(end, sampler?.dueAt ?? end));
        if (playback.tick === sampler?.dueAt) sampler.see(playback.battle);
      }
      return playback.battle;
    },
    share: () => (playback.tick - from) / (ticks - from),
  });
  sampler?.see(playback.battle);
  saveSnapshot(playback.battle, options);
}

/** On standard error, so that it is seen with --json too. */
function warn({ recording, hasOtherRules, mismatch }: Playback): void {
  if (recording.isCutShort) complain(`the recording was cut short; it is whole up to tick ${recording.lastTick}`);
  if (hasOtherRules) {
    const versions = `version ${recording.rules} of the rules, and this release has ${RULES_VERSION}`;
    complain(`it was recorded under ${versions}; keyframes are exact, and the ticks between are approximate`);
  }
  if (mismatch) {
    const { tick, recorded, found } = mismatch;
    complain(`the first hash that differs is at tick ${tick}: recorded ${recorded}, replayed ${found}`);
  }
}

function report(playback: Playback, started: number, json = false): void {
  const { battle, recording, hashesChecked, mismatch, hasOtherRules, isApproximate } = playback;
  const { firstTick, lastTick, rules, isCutShort } = recording;
  const summary = summarize(battle, started);
  const replay = { firstTick, lastTick, rules, isCutShort, hasOtherRules, isApproximate, hashesChecked, mismatch };
  const verdict = `Hashes checked: ${hashesChecked}, ${mismatch ? "not all" : "all"} as recorded.`;
  const given = commandsBefore(recording, battle.tick);
  const withCommands = { ...summary, ...replay, commands: given.length };
  const unseen =
    firstTick > 0 ? `The recording starts at tick ${grouped(firstTick)}, and has no commands from before.\n` : "";
  console.log(
    json ? summaryJson(withCommands) : `${summaryText(summary)}\n${verdict}\n${unseen}${commandsText(given, battle)}`,
  );
  warn(playback);
  // Under other rules, other hashes are to be expected.
  if (mismatch && !hasOtherRules) process.exitCode = 1;
}

function replay(path: string, options: ReplayOptions): Promise<void> {
  checkOutputs(options, [path]);
  return withFile(path, (source) =>
    blaming(path, async () => {
      const playback = await playRecording(source, { threads: options.threads });
      try {
        const started = performance.now();
        await play(path, playback, options);
        report(playback, started, options.json);
      } finally {
        playback.dispose();
      }
    }),
  );
}

export function addReplay(program: Command): void {
  const command = program
    .command("replay")
    .description("play a recording headless, and check its hashes")
    .argument("<file>", "a recording")
    .option("--from <tick>", "seek to this tick first", wholeNumber(0, limits.ticks))
    .option("--ticks <count>", "stop at this tick", wholeNumber(0, limits.ticks))
    .addOption(threadsOption());
  addOutputOptions(command)
    .option("--json", "print one JSON object and nothing else")
    .addHelpText(
      "after",
      "\nExample, which forks at tick 900:\n  enfilade run siege --tanks 500 --ticks 1200 --record short.recording\n" +
        "  enfilade replay short.recording --from 900 --ticks 900 --save fork.snapshot\n" +
        "  enfilade run fork.snapshot --ticks 1000",
    )
    .action(replay);
}
