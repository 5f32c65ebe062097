import type { Command } from "commander";
import type { ByteSource } from "../engine/snapshot/container.js";
import { diffImages } from "../engine/snapshot/diff.js";
import { decodeImage } from "../engine/snapshot/file.js";
import { type Difference, diffRecordings, fileKindOf, openRecording } from "../index.js";
import { printable } from "../input/index.js";
import { threadsOption } from "./options.js";
import { blaming, withFile } from "./saved-files.js";

type Found = (Difference & { isApproximate?: boolean }) | null;
type File = { path: string; source: ByteSource };

/** The first file decides what both must be. */
async function compare(a: File, b: File, threads: number | undefined): Promise<Found> {
  const open = <Opened>({ path, source }: File, read: (source: ByteSource) => Opened) =>
    blaming(path, () => read(source));
  if (fileKindOf(a.source) === "snapshot") return diffImages(await open(a, decodeImage), await open(b, decodeImage));
  return diffRecordings(await open(a, openRecording), await open(b, openRecording), { threads });
}

function describe(difference: Found, paths: [string, string]): string[] {
  if (!difference) return ["They are the same."];
  const { tick, table, unit, column, a, b, isApproximate } = difference;
  const place = `${table}${unit === null ? "" : `[${unit}]`}`;
  const shown = (value: unknown) => (Object.is(value, -0) ? "-0" : JSON.stringify(value));
  const doubt = "This release does not fight both as they were recorded, so they may have parted at another tick.";
  return [
    `They part at tick ${tick}, in ${place}: ${column}`,
    `  ${paths[0]}: ${shown(a)}`,
    `  ${paths[1]}: ${shown(b)}`,
    ...(isApproximate ? [doubt] : []),
  ];
}

async function diff(first: string, second: string, { threads, json }: { threads?: number; json?: boolean }) {
  const difference = await withFile(first, (a) =>
    withFile(second, (b) => compare({ path: first, source: a }, { path: second, source: b }, threads)),
  );
  const lines = json ? [JSON.stringify({ difference })] : describe(difference, [first, second]);
  console.log(lines.map(printable).join("\n"));
  if (difference) process.exitCode = 1;
}

export function addDiff(program: Command): void {
  program
    .command("diff")
    .description("name the first tick, unit and column where two recordings or two snapshots part")
    .argument("<a>", "a recording or a snapshot")
    .argument("<b>", "another of the same kind")
    .addOption(threadsOption())
    .option("--json", "print one JSON object and nothing else")
    .addHelpText(
      "after",
      "\nExample:\n  enfilade run skirmish --ticks 60 --seed 1 --save one.snapshot\n" +
        "  enfilade run skirmish --ticks 60 --seed 2 --save two.snapshot\n  enfilade diff one.snapshot two.snapshot",
    )
    .action(diff);
}
