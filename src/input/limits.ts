/** Input past one of these is refused before anything is allocated for it. */
export const limits = Object.freeze({
  tanks: 4_000_000,
  teams: 16,
  /** Names of policies for tanks, the teams' own included. */
  policies: 256,
  /** In one battle, and the size of each one's file. */
  networks: 32,
  networkBytes: 4 * 1024 * 1024,
  buildings: 65_536,
  /** The default tank included. */
  types: 65_535,
  /** The built-in ones included. */
  weapons: 65_535,
  weaponsPerTank: 3,
  /** World units a side. */
  mapUnits: 8192,
  /** Cells a side. */
  mapCells: 4096,
  /** World units, for the ground and for flight. */
  height: 10_000,
  /** World units, for sight, attack and lock. */
  range: 512,
  /** Tanks that start in one cell. */
  tanksPerCell: 1000,
  ticks: 1_000_000_000,
  fileBytes: 256 * 1024 * 1024,
  /** Lists and objects inside one another. */
  nesting: 32,
  /** In one packed text of JSON, where a byte can unpack to hundreds of them. Enough for a point or group a tank. */
  jsonValues: 20_000_000,
  jsonListsAndObjects: 5_000_000,
});
