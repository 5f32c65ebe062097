/** The commands in a recording, since its result may be theirs and not the battle's own. */
import { rollups } from "d3-array";
import type { BattleView, Command } from "../engine/api.js";
import { counted } from "../input/index.js";
import type { Recording } from "../recording/reader.js";
import { table } from "./terminal.js";

export interface Given {
  tick: number;
  command: Command;
}

const MOST_ROWS = 12;

/** Those that were carried out before `endTick`, policies' decisions aside. */
export function commandsBefore(recording: Recording, endTick: number): Given[] {
  return recording.commandTicks
    .filter((tick) => tick < endTick)
    .flatMap((tick) => recording.commandsAt(tick).map((command) => ({ tick, command: Object(command) as Command })))
    .filter(({ command }) => command.type !== "decision");
}

/** A playback that seeks past a command has never checked it, so any field may be missing. */
function whom(command: Command, battle: BattleView, teams: string[]): string {
  if (command.type === "spawn") return String(command.team);
  if (command.type === "network") return String(command.name);
  if (command.type === "strike") return teams[battle.buildings.team[command.building] ?? -1] ?? "";
  const ids = "tank" in command ? [command.tank] : "tanks" in command ? Array.from(command.tanks ?? []) : [];
  const theirs = new Set(ids.map((id) => battle.tanks.team[id]));
  return teams.filter((_, team) => theirs.has(team)).join(", ");
}

/** A row for each kind of command and team. */
export function commandsText(given: Given[], battle: BattleView): string {
  if (given.length === 0) return "No commands were given.";
  const teams = battle.teams.map(({ name }) => name);
  const rows = rollups(
    given,
    (alike) => [alike.length, (alike[0] as Given).tick, (alike.at(-1) as Given).tick],
    ({ command }) => (command.type === "order" ? `order: ${command.behavior}` : String(command.type)),
    ({ command }) => whom(command, battle, teams),
  ).flatMap(([what, byTeam]) => byTeam.map(([team, figures]) => [what, team, ...figures]));
  const hidden = rows.splice(MOST_ROWS).length;
  return [
    `This result follows ${counted(given.length, "command")} from outside the battle:`,
    table([["command", "for", "times", "first tick", "last tick"], ...rows], "right"),
    ...(hidden > 0 ? [`  and ${counted(hidden, "more kind")}`] : []),
  ].join("\n");
}
