/**
 * Five plain colours, then eleven picked by a search for the greatest least distance between any two in CIELAB, as
 * seen with normal vision and with simulated protanopia, deuteranopia and tritanopia.
 */
export const TEAM_COLORS: readonly string[] = [
  "#ff6238",
  "#4db2ff",
  "#ffe03d",
  "#3fd6a4",
  "#f5f5f0",
  "#a52dff",
  "#d21ea5",
  "#96ff78",
  "#e196c3",
  "#a57887",
  "#00960f",
  "#e18769",
  "#875ae1",
  "#c3e1ff",
  "#5a87c3",
  "#ff5ae1",
];

/** The first colours' names. */
const COLOR_NAMES = ["red", "blue", "yellow", "green", "white", "purple", "magenta", "lime", "pink"];

/** A CSS colour for each team. A team named after a colour gets that colour, and the others get the rest in order. */
export function teamColors(teams: readonly { name: string }[]): string[] {
  const named = teams.map(({ name }) => TEAM_COLORS[COLOR_NAMES.indexOf(name)]);
  const free = TEAM_COLORS.filter((color) => !named.includes(color));
  return named.map((color) => color ?? free.shift() ?? "#ffffff");
}

/** The channels of `#rrggbb`, from 0 to 1. */
export function rgb(color: string): number[] {
  return [1, 3, 5].map((start) => Number.parseInt(color.slice(start, start + 2), 16) / 255);
}
