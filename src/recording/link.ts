/** A battle and a tick as the fragment of the page's address. It holds only data, and names no other file. */

import { buf as crc32 } from "crc-32";
import { strToU8 } from "fflate";
import * as z from "zod";
import type { Command } from "../engine/api.js";
import { embedNetworks, networkFilesOf } from "../engine/networks/sources.js";
import { RULES_VERSION } from "../engine/rules-version.js";
import { refuse } from "../engine/snapshot/container.js";
import { packJson, unpackJson } from "../engine/snapshot/packing.js";
import { joinBytes, viewOf } from "../input/bytes.js";
import { embed, isEmbedded, toBase64 } from "../input/embedding.js";
import { readBytes } from "../input/files.js";
import { limits, messageOf, parseWith } from "../input/index.js";
import type { Scenario } from "../scenario/index.js";
import { list } from "../scenario/schema/fields.js";
import { scenarioSchema } from "../scenario/schema/scenario.js";

/** The commands given at a tick, for the next. */
export type TimedCommands = [tick: number, commands: Command[]];

export interface BattleLink {
  scenario: Scenario;
  tick: number;
  commands: TimedCommands[];
  /** The `RULES_VERSION` that made it. Other rules may give another battle. */
  rules: number;
  /** The battle's hash at `tick`, if its maker knew it. */
  hash?: string;
}

const PREFIX = "#battle=";
const CHECKSUM_BYTES = 4;
const MOST_UNPACKED_BYTES = 8_000_000;
/** Browsers refuse longer addresses. */
const MOST_CHARACTERS = 1_000_000;
/** More different points than this would not fit an address. */
const MOST_LISTS_AND_OBJECTS = 500_000;

const tickSchema = z.int().min(0).max(limits.ticks);
const hashSchema = z
  .string()
  .regex(/^[0-9a-f]{16}$/, { error: "16 hexadecimal digits" })
  .optional();
const linkSchema = z.object({
  scenario: z.unknown(),
  tick: tickSchema,
  commands: list(z.tuple([tickSchema, z.array(z.unknown())])),
  rules: z.int().min(1).default(1),
  hash: hashSchema,
});

const unpackedSize = (packed: Uint8Array) => viewOf(packed).getUint32(0, true);
const namesMap = ({ map }: Scenario) => map?.file !== undefined && !isEmbedded(map.file);

type Fields = Record<string, unknown>;

const eachCommand = (timed: [number, unknown[]][], change: (command: Fields) => Fields) =>
  timed.map(([tick, commands]) => [tick, commands.map((command) => command && change(command as Fields))]);

/** Delta coding: the steps between the ids of a large selection pack to a tenth of the ids themselves. */
function withSteps({ tanks, ...rest }: Fields): Fields {
  if (tanks === undefined) return rest;
  const ids = Array.from(tanks as ArrayLike<number>);
  return { ...rest, tankSteps: ids.map((id, index) => id - (ids[index - 1] ?? 0)) };
}

function withIds(command: Fields): Fields {
  const { tankSteps, ...rest } = command;
  if (!Array.isArray(tankSteps)) return command;
  const tanks: number[] = [];
  for (const step of tankSteps) tanks.push((tanks.at(-1) ?? 0) + (typeof step === "number" ? step : Number.NaN));
  return { ...rest, tanks };
}

/** A copy that needs no other file: those of its map and networks are read, and put in as `data:` addresses. */
export async function embedMap(given: Scenario): Promise<Scenario> {
  const scenario = await embedNetworks(given);
  if (!scenario.map?.file || !namesMap(scenario)) return scenario;
  const bytes = await readBytes(scenario.map.file, ["map", "file"]);
  return { ...scenario, map: { ...scenario.map, file: embed(bytes) } };
}

/** What to add to the page's address, `#` included, to open that battle paused at that tick, where it has `hash`. */
export function linkFragment(scenario: Scenario, tick = 0, commands: TimedCommands[] = [], hash?: string): string {
  parseWith(hashSchema, hash, ["hash"]);
  if (namesMap(scenario)) refuse("a link cannot name a map file; pass the scenario through embedMap first");
  if (networkFilesOf(scenario).length > 0)
    refuse("a link cannot name a network's file; pass the scenario through embedMap first");
  const link = { scenario, tick, commands: eachCommand(commands, withSteps), rules: RULES_VERSION, hash };
  const packed = packJson(link, MOST_LISTS_AND_OBJECTS);
  const checksum = new Uint8Array(CHECKSUM_BYTES);
  viewOf(checksum).setInt32(0, crc32(packed), true);
  const base64 = toBase64(joinBytes([checksum, packed]));
  if (unpackedSize(packed) > MOST_UNPACKED_BYTES || base64.length > MOST_CHARACTERS) {
    refuse("This battle is too large for a link. Save a snapshot or a recording instead.");
  }
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function orDamaged<Value>(read: () => Value): Value {
  try {
    return read();
  } catch {
    refuse("This link is damaged. It may have been cut short when it was copied.");
  }
}

function checkedBytes(text: string): Uint8Array {
  const bytes = strToU8(atob(text.replaceAll("-", "+").replaceAll("_", "/")), true);
  const packed = bytes.subarray(CHECKSUM_BYTES);
  if (viewOf(bytes).getInt32(0, true) !== crc32(packed)) throw new Error("The checksum differs.");
  return packed;
}

/** The checksum was sound, so the reason is worth telling: it may be a limit. */
function linkIn(packed: Uint8Array): z.output<typeof linkSchema> {
  try {
    return parseWith(linkSchema, unpackJson(packed, MOST_LISTS_AND_OBJECTS));
  } catch (error) {
    refuse(`This link is damaged (${messageOf(error).split("\n", 1)}).`);
  }
}

/** Null for a fragment that is not a battle's. One that is damaged, huge or names a file throws an `InputError`. */
export function readLinkFragment(fragment: string): BattleLink | null {
  if (!fragment.startsWith(PREFIX)) return null;
  const packed = orDamaged(() => checkedBytes(fragment.slice(PREFIX.length)));
  if (orDamaged(() => unpackedSize(packed)) > MOST_UNPACKED_BYTES) {
    refuse(`This link unpacks to more than the limit of ${MOST_UNPACKED_BYTES / 1e6} MB.`);
  }
  const link = linkIn(packed);
  // Checked, but given as it was written, with its keys in their order.
  parseWith(scenarioSchema, link.scenario, ["link"]);
  const scenario = link.scenario as Scenario;
  if (namesMap(scenario)) refuse("This link names a map file, and links may not fetch files.");
  if (networkFilesOf(scenario).length > 0) refuse("This link names a network's file, and links may not fetch files.");
  // Each command is checked by the battle when its tick comes.
  return { ...link, scenario, commands: eachCommand(link.commands, withIds) as TimedCommands[] };
}
