/** The files that both `run` and `replay` can write. */
import type { Command } from "commander";
import type { BattleView } from "../engine/api.js";
import { limits, refuseAt } from "../input/index.js";
import { type CsvTable, policyTraceCsv, swarmCsv, traceCsv } from "../recording/metrics/tables.js";
import { clustersOption, wholeNumber } from "./options.js";
import { checkTargets, isPipeOrDevice, openStream, writeWhole } from "./writing.js";

export interface OutputOptions {
  csv?: string;
  clusters?: number;
  trace?: string;
  traceOrders?: boolean;
  every: number;
  save?: string;
  record?: string;
  force?: boolean;
}

/** Characters that are gathered for one write. */
const BATCH = 1 << 16;

export function addOutputOptions(command: Command): Command {
  return command
    .option("--csv <file>", "write a row for each team and sample")
    .addOption(clustersOption())
    .option("--trace <file>", "write a row for each tank, missile and sample")
    .option("--trace-orders", "add each unit's policy, orders and memory to --trace")
    .option("--every <ticks>", "how far apart samples are", wholeNumber(1, limits.ticks), 60)
    .option("--save <file>", "write a snapshot of the last tick")
    .option("--force", "replace files that already exist");
}

export function checkOutputs(
  { csv, clusters, trace, traceOrders, record, save, force = false }: OutputOptions,
  inputs: string[],
): void {
  if (clusters && csv === undefined) refuseAt([], "--clusters needs --csv FILE");
  if (traceOrders && trace === undefined) refuseAt([], "--trace-orders needs --trace FILE");
  const streams = [csv, trace, record].flatMap((path) => (path === undefined ? [] : [{ path, isStream: true }]));
  checkTargets(save === undefined ? streams : [...streams, { path: save, isStream: false }], inputs, force);
}

/** Whether Ctrl-C should wait for a write to end. Not with a pipe among them, where a write may never end. */
export function writesOnlyFiles({ csv, trace, record, save }: OutputOptions): boolean {
  const paths = [csv, trace, record, save].filter((path) => path !== undefined);
  return paths.length > 0 && !paths.some(isPipeOrDevice);
}

function openTable(path: string, table: CsvTable, force: boolean): (battle: BattleView) => void {
  const write = openStream(path, force);
  write(table.header);
  return (battle) => {
    let batch = "";
    for (const row of table.rows(battle)) {
      batch += row;
      if (batch.length < BATCH) continue;
      write(batch);
      batch = "";
    }
    write(batch);
  };
}

/** Gives the function that adds a sample to the CSV files, or null if none is asked for. */
export function openTables({
  csv,
  clusters,
  trace,
  traceOrders,
  force = false,
}: OutputOptions): ((battle: BattleView) => void) | null {
  const tables = [
    csv && openTable(csv, swarmCsv(clusters), force),
    trace && openTable(trace, traceOrders ? policyTraceCsv : traceCsv, force),
  ];
  if (!csv && !trace) return null;
  return (battle) => {
    for (const addSample of tables) if (addSample) addSample(battle);
  };
}

export function saveSnapshot(battle: BattleView, { save, force = false }: OutputOptions): void {
  if (save) writeWhole(save, battle.snapshot(), force);
}
