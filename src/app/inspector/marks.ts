/** An inspection as shapes over the battlefield, in world units. */
import type { Area, Camera, MissileInspection, Point, TankInspection } from "enfilade/browser";

const SVG = "http://www.w3.org/2000/svg";
const MARK_RADIUS = 1.5;

/** Path data, by the class that styles it. */
type Marks = Partial<
  Record<"cone" | "enter" | "leave" | "stops" | "route" | "sees" | "target" | "ray" | "blocker", string>
>;

const line = (...points: Point[]) => `M${points.join("L")}`;
const circle = ([x, y]: Point, r: number) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const box = ([x, y, width, height]: Area) => `M${x},${y}h${width}v${height}h${-width}z`;
const pointer = (from: Point, to?: { at: Point } | null) => (to ? line(from, to.at) + circle(to.at, MARK_RADIUS) : "");

export function tankMarks({ at, type, cone, rings, stops, route, sees, target, sighting }: TankInspection): Marks {
  const { cell, hull } = sighting ?? {};
  return {
    cone: cone.length > 0 ? `${type.sight.angle < 360 ? line(at, ...cone) : line(...cone)}z` : "",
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

export const missileMarks = ({ at, target }: MissileInspection): Marks => ({ target: pointer(at, target) });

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
