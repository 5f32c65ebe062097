/** Reads a sweep's rows into a column of numbers for each measure. */
import { count } from "d3-array";
import { quote, refuseIn } from "../../input/index.js";
import { cellCount } from "../sweep/experiment.js";
import { builtInColumnsOf, columnOverTime, DRAWS, winsOf } from "../sweep/measures.js";
import { rowReader } from "../sweep/row-reader.js";
import { STOPPED } from "../sweep/rows.js";
import type { Gathered } from "./gather.js";
import { type Lists, listIn } from "./over-time.js";
import { endingOf } from "./samples.js";

export interface Column {
  name: string;
  isRate: boolean;
  /** A team's measure that some runs lack, as too few of its tanks were left. Its mean is of the runs that went well. */
  isOfSurvivors: boolean;
  /** By the run's number less 1; NaN where there is none. */
  values: Float64Array;
}

/** What makes the figures less than they seem. */
export interface Gaps {
  missing: number[];
  /** For each cell, how many of its runs `--ticks` stopped before they had an outcome. */
  stopped: number[];
  failures: { run: number; error: string }[];
  /** For each cell, whether it has several seeds that all gave the same battle. */
  isOneTrial: boolean[];
}

export interface Columns {
  columns: Column[];
  overTime: { name: string; isRate: boolean; lists: Lists }[];
  gaps: Gaps;
}

const isYesOrNo = (values: Float64Array | undefined) =>
  !values || values.every((value) => value === 0 || value === 1 || Number.isNaN(value));

export function readColumns({ experiment, lines }: Gathered): Columns {
  const kept = experiment.overTime?.measures ?? [];
  const lastFigures = experiment.figures.slice(0, experiment.figures.length - kept.length);
  const winners = [...experiment.teams.keys(), -1];
  const columns = [...experiment.teams.map(winsOf), DRAWS, "tick", ...lastFigures].map((name) => ({
    name,
    values: new Float64Array(lines.length).fill(Number.NaN),
    hasText: false,
  }));
  const overTime = kept.map((name) => ({ name, lists: Array(lines.length).fill(undefined) as Lists }));
  const tallies = Array.from({ length: cellCount(experiment.axes) }, () => ({
    stopped: 0,
    /** By side. */
    endings: [] as string[],
    repeats: false,
    varies: false,
  }));
  const readRow = rowReader(experiment);
  const missing: number[] = [];
  const failures: Gaps["failures"] = [];

  for (const [index, line] of lines.entries()) {
    const row = line === undefined ? undefined : readRow(line);
    if (typeof row !== "object") missing.push(index + 1);
    else if (row.error) failures.push({ run: index + 1, error: row.error });
    if (typeof row !== "object" || row.error) continue;

    const tally = tallies[row.run.cell] as (typeof tallies)[number];
    if (row.reason === STOPPED) tally.stopped++;
    if (!tally.varies) {
      const [side, ending] = [Number(row.run.swapped), endingOf(row)];
      tally.repeats ||= tally.endings[side] === ending;
      tally.endings[side] ??= ending;
      tally.varies = tally.endings[side] !== ending;
    }
    const cells = [...winners.map((winner) => (row.winner === winner ? "1" : "0")), row.tick, ...row.figures];
    for (const [place, column] of columns.entries()) {
      if (!cells[place]?.trim()) continue;
      column.values[index] = Number(cells[place]);
      column.hasText ||= !Number.isFinite(column.values[index]);
    }
    for (const [place, { name, lists }] of overTime.entries()) {
      const fault = `its ${quote(columnOverTime(name))} is not a list of numbers; mend its row, or delete it and sweep again`;
      lists[index] = listIn(cells[columns.length + place] ?? "") ?? refuseIn(`run ${index + 1}`, fault);
    }
  }

  const amounts = new Set(["tick", ...builtInColumnsOf(experiment, experiment.teams)]);
  const fought = lines.length - missing.length - failures.length;
  // A table holds true and false as 1 and 0, so that is how wins and a yes-or-no metric are known.
  return {
    columns: columns
      .filter(({ hasText }) => !hasText)
      .map(({ name, values }) => ({
        name,
        values,
        isRate: !amounts.has(name) && isYesOrNo(values),
        isOfSurvivors: amounts.has(name) && count(values) < fought,
      })),
    overTime: overTime.map((one) => ({
      ...one,
      isRate: !amounts.has(one.name) && one.lists.every(isYesOrNo),
    })),
    gaps: {
      missing,
      failures,
      stopped: tallies.map(({ stopped }) => stopped),
      isOneTrial: tallies.map(({ repeats, varies }) => repeats && !varies),
    },
  };
}
