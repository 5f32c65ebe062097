/** An inspection as shapes over the battlefield, in world units. */
import type { Area, Camera, MissileInspection, Picture, Point, Scene, TankInspection } from "enfilade/browser";
import { findUnit } from "enfilade/browser";
import { spreadOf } from "./facts.js";

const SVG = "http://www.w3.org/2000/svg";
const MARK_RADIUS = 1.5;
const WEDGE_SIDES = 16;

/** Path data, by the class that styles it. */
type Marks = Partial<
  Record<"cone" | "spread" | "enter" | "leave" | "stops" | "route" | "sees" | "target" | "ray" | "blocker", string>
>;

const line = (...points: Point[]) => `M${points.join("L")}`;
const circle = ([x, y]: Point, r: number) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const box = ([x, y, width, height]: Area) => `M${x},${y}h${width}v${height}h${-width}z`;
const pointer = (from: Point, to?: { at: Point } | null) => (to ? line(from, to.at) + circle(to.at, MARK_RADIUS) : "");

/** The wedge in which its widest-straying shots at the target may fly. */
function spreadWedge({ at: [x, y], target, weapons }: TankInspection, scene: Scene): string {
  const spread = (Math.max(0, ...weapons.map((weapon) => spreadOf(weapon, scene))) * Math.PI) / 180;
  if (!target || spread === 0) return "";
  const [dx, dy] = [target.at[0] - x, target.at[1] - y];
  const rim = Array.from({ length: WEDGE_SIDES + 1 }, (_, corner): Point => {
    const angle = Math.atan2(dy, dx) + spread * ((2 * corner) / WEDGE_SIDES - 1);
    return [x + Math.hypot(dx, dy) * Math.cos(angle), y + Math.hypot(dx, dy) * Math.sin(angle)];
  });
  return `${line([x, y], ...rim)}z`;
}

export function tankMarks(tank: TankInspection, scene: Scene): Marks {
  const { at, type, cone, rings, stops, route, sees, target, sighting } = tank;
  const { cell, hull } = sighting ?? {};
  return {
    cone: cone.length > 0 ? `${type.sight.angle < 360 ? line(at, ...cone) : line(...cone)}z` : "",
    spread: spreadWedge(tank, scene),
    enter: rings.map(({ enter }) => circle(at, enter)).join(""),
    leave: rings.map(({ leave }) => circle(at, leave)).join(""),
    stops: stops.map((stop) => circle(stop, MARK_RADIUS)).join(""),
    route: line(at, ...route),
    sees: sees?.id === target?.id ? "" : pointer(at, sees),
    target: pointer(at, target),
    ray: pointer(at, sighting?.enemy),
    blocker: cell ? box(cell.area) : hull ? circle(hull.at, hull.radius) : "",
  };
}

/** Missiles are drawn above their shadows, and the line joins them where they are drawn. */
export function missileMarks({ id, at, target }: MissileInspection, picture: Picture): Marks {
  const drawn = (missile: number) => findUnit(picture, { kind: "missile", id: missile });
  return { target: pointer(drawn(id)?.at ?? at, (target?.kind === "missile" && drawn(target.id)) || target) };
}

export class MarkLayer {
  readonly element = document.createElementNS(SVG, "svg");

  constructor() {
    this.element.classList.add("marks");
    this.element.setAttribute("preserveAspectRatio", "none");
  }

  show(marks: Marks): void {
    const paths = Object.entries(marks).flatMap(([name, data]) => {
      if (!data) return [];
      const path = document.createElementNS(SVG, "path");
      path.classList.add(name);
      path.setAttribute("d", data);
      return [path];
    });
    this.element.replaceChildren(...paths);
  }

  follow(camera: Camera): void {
    const { left, top, right, bottom } = camera.bounds();
    const view = `${left} ${top} ${right - left} ${bottom - top}`;
    if (this.element.getAttribute("viewBox") !== view) this.element.setAttribute("viewBox", view);
  }
}
