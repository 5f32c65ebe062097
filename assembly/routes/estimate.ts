// A*'s estimate of the way from a node to the cell that a search is aimed at. It is never too long. Once many tanks have
// goals of their own it uses landmarks (ALT), which are routes to points round the map's edge: two places are at least
// as far apart as their distances from any landmark differ.
import { Battle, RouteSearch } from "../generated/layout";
import { reduceMinUnsigned } from "../math/lanes";
import { packCell, packedColumn, packedRow, sideX, sideY } from "../spatial/cells";
import { fieldStart } from "./distance-fields";
import { NO_WAY, SectorDistances } from "./flood";
import { UNREACHED } from "./levels";
import { LANDMARKS, landmarkRoute } from "./numbering";
import { DIAGONAL, STRAIGHT } from "./sectors";

/** The corners, and the middles of the sides. */
export function landmarkCell(battle: Battle, landmark: i32): i32 {
  const column = ((sideX(landmark) + 1) * (battle.ground.columns - 1)) / 2;
  return packCell(column, ((sideY(landmark) + 1) * (battle.ground.rows - 1)) / 2);
}

/** `legs` has the distances from the search's aim within its sector. */
export function takeBearings(battle: Battle, search: RouteSearch, sector: i32, legs: SectorDistances): void {
  const graph = battle.routes.graph;
  search.hasLandmarks = <u8>(battle.routes.stamp[landmarkRoute(battle, 0)] !== 0);
  for (let landmark = 0; search.hasLandmarks && landmark < LANDMARKS; landmark++) {
    const start = fieldStart(battle, landmarkRoute(battle, landmark));
    let least = UNREACHED;
    for (let portal = graph.sectors.firstPortal[sector]; portal < graph.sectors.firstPortal[sector + 1]; portal++) {
      const leg = <u32>legs[graph.portals.place[portal]];
      if (leg !== NO_WAY) least = min(least, battle.routes.distances.at[start + graph.portals.node[portal]] + leg);
    }
    search.landmarks.start[landmark] = start;
    search.landmarks.distance[landmark] = least;
  }
}

export function estimate(battle: Battle, search: RouteSearch, node: i32): u32 {
  const cell = battle.routes.graph.nodeCells.at[node];
  const across = <u32>abs(packedColumn(cell) - packedColumn(search.aim));
  const down = <u32>abs(packedRow(cell) - packedRow(search.aim));
  const octile = STRAIGHT * max(across, down) + (DIAGONAL - STRAIGHT) * min(across, down);
  if (!search.hasLandmarks) return octile;
  let longest = i32x4.splat(octile);
  for (let landmark = 0; landmark < LANDMARKS; landmark += 4) {
    const own = battle.routes.distances.at.gather(i32x4.add(search.landmarks.start.lanes(landmark), i32x4.splat(node)));
    longest = i32x4.max_u(longest, i32x4.abs(i32x4.sub(own, search.landmarks.distance.lanes(landmark))));
  }
  return ~reduceMinUnsigned(v128.not(longest));
}
