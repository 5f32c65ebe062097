/** Seeded maps. They use only arithmetic that is exact or correctly rounded, so all engines draw the same map. */

import { Random } from "../../random.js";
import type { GeneratorName } from "../../schema/map.js";
import type { TeamInput } from "../../schema/team.js";
import type { Ground } from "../../setup.js";
import { type Grid, openGround } from "../grid.js";
import { drawCity } from "./city.js";
import { drawCountry } from "./country.js";
import { drawIslands } from "./islands.js";
import { drawMaze } from "./maze.js";
import { keepReachable } from "./reachable.js";
import { drawScatter } from "./scatter.js";
import { type Sites, sitesOf } from "./sites.js";

const generators: Record<GeneratorName, (ground: Ground, random: Random, sites: Sites) => void> = {
  islands: drawIslands,
  city: drawCity,
  country: drawCountry,
  maze: drawMaze,
  scatter: drawScatter,
};

export function generateGround(name: GeneratorName, grid: Grid, seed: number, teams: TeamInput[]): Ground {
  const ground = openGround(grid);
  const sites = sitesOf(teams, grid);
  generators[name](ground, new Random(seed), sites);
  keepReachable(ground, sites);
  return ground;
}
