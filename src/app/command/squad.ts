import type { Frame, Point } from "enfilade/browser";
import type { Work } from "../driving/driver.js";
import { Watched } from "../signal.js";
import type { Viewer } from "../viewer.js";

const NOBODY = new Uint32Array();

/** The selected tanks. They are ids alone, so that any number cost the page nothing from frame to frame. */
export class Squad {
  /** In rising order. */
  readonly ids = new Watched<Uint32Array>(NOBODY);
  /** How many of them live, as of the last survey. */
  readonly living = new Watched(0);
  readonly #viewer: Viewer;
  #tanks: Frame["tanks"] | undefined;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    viewer.opened.listen(() => this.clear());
    const count = () => {
      this.living.value = this.#survivors().living;
    };
    let counted: Frame | undefined;
    viewer.drawn.listen(({ picture: { frame, survey } }) => {
      // The frame is newer, but may hold only those in view.
      this.#tanks = frame.tanks.count >= survey.tanks.count ? frame.tanks : survey.tanks;
      if (survey !== counted) count();
      counted = survey;
    });
    this.ids.listen(count);
  }

  clear(): void {
    this.ids.value = NOBODY;
  }

  add(more: Uint32Array): void {
    const all = new Uint32Array(this.ids.value.length + more.length);
    all.set(this.ids.value);
    all.set(more, this.ids.value.length);
    this.ids.value = all.sort().filter((id, index) => id !== all[index - 1]);
  }

  /** The middle of those that live. */
  centre(): Point | null {
    const { x, y, living } = this.#survivors();
    return living > 0 ? [Math.floor(x / living), Math.floor(y / living)] : null;
  }

  /** How many live, and the sums of their places. */
  #survivors(): { x: number; y: number; living: number } {
    const sums = { x: 0, y: 0, living: 0 };
    if (!this.#tanks || this.ids.value.length === 0) return sums;
    const { count, id, look, position } = this.#tanks;
    const isChosen = new Uint8Array(count);
    for (const chosen of this.ids.value) isChosen[chosen] = 1;
    for (let index = 0; index < count; index++) {
      if (!isChosen[id[index] ?? 0] || !look[4 * index + 1]) continue;
      sums.x += position[2 * index] ?? 0;
      sums.y += position[2 * index + 1] ?? 0;
      sums.living++;
    }
    return sums;
  }

  order(work: Work): void {
    // After a rewind, some may have yet to be spawned.
    const tanks = this.ids.value.filter((id) => id < (this.#tanks?.count ?? 0));
    if (tanks.length > 0) this.#viewer.command({ type: "order", tanks, ...work });
  }
}
