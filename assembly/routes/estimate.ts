// A*'s estimate of the way from a node to the cell that a search is aimed at. It is never too long. Once many tanks have
// goals of their own it uses landmarks (ALT), which are routes to points round the map's edge: two places are at least
// as far apart as their distances from any landmark differ.
import { blockEnd, blocksOf, parallel } from "../core/parallel";
import { Battle, BLOCK, RouteSearch, ThreadScratch } from "../generated/layout";
import { clamp, reduceMinUnsigned } from "../math/lanes";
import { packCell, packedColumn, packedRow } from "../spatial/cells";
import { NO_WAY, SectorDistances } from "./flood";
import { fieldStart, nodeCount } from "./graph";
import { UNREACHED } from "./levels";
import { LANDMARKS, landmarkRoute } from "./numbering";
import { DIAGONAL, STRAIGHT } from "./sectors";

/** Evenly round the edge, from the top left corner. */
export function landmarkCell(battle: Battle, landmark: i32): i32 {
  const PER_SIDE = LANDMARKS / 4;
  const across = clamp(min(landmark, 3 * PER_SIDE - landmark), 0, PER_SIDE);
  const down = clamp(min(landmark - PER_SIDE, 4 * PER_SIDE - landmark), 0, PER_SIDE);
  return packCell((across * (battle.ground.columns - 1)) / PER_SIDE, (down * (battle.ground.rows - 1)) / PER_SIDE);
}

/** Once the landmarks' fields are up to date: copies them node by node, so that an estimate reads one cache line. */
export function listBearings(battle: Battle): void {
  battle.routes.bearings.resize(LANDMARKS * nodeCount(battle));
  parallel(battle, blocksOf(nodeCount(battle)), (battle: Battle, block: i32, _scratch: ThreadScratch): void => {
    const routes = battle.routes;
    for (let landmark = 0; landmark < LANDMARKS; landmark++) {
      const start = fieldStart(battle, landmarkRoute(battle, landmark));
      for (let node = block * BLOCK, end = blockEnd(block, nodeCount(battle)); node < end; node++) {
        routes.bearings.at[node * LANDMARKS + landmark] = routes.distances.at[start + node];
      }
    }
  });
}

/** Finds the landmarks' distances at the search's aim. `legs` has the distances from there within its sector. */
export function takeBearings(battle: Battle, search: RouteSearch, sector: i32, legs: SectorDistances): void {
  const graph = battle.routes.graph;
  search.hasLandmarks = <u8>(battle.routes.stamp[landmarkRoute(battle, 0)] !== 0);
  for (let landmark = 0; search.hasLandmarks && landmark < LANDMARKS; landmark++) {
    let least = UNREACHED;
    for (let portal = graph.sectors.firstPortal[sector]; portal < graph.sectors.firstPortal[sector + 1]; portal++) {
      const leg = <u32>legs[graph.portals.place[portal]];
      if (leg !== NO_WAY)
        least = min(least, battle.routes.bearings.at[graph.portals.node[portal] * LANDMARKS + landmark] + leg);
    }
    search.bearings.at[landmark] = least;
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
    const own = battle.routes.bearings.at.lanes(node * LANDMARKS + landmark);
    longest = i32x4.max_u(longest, i32x4.abs(i32x4.sub(own, search.bearings.at.lanes(landmark))));
  }
  return ~reduceMinUnsigned(v128.not(longest));
}
