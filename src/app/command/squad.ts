import type { Frame, Point } from "enfilade/browser";
import type { Work } from "../driving/driver.js";
import { Watched } from "../signal.js";
import type { Viewer } from "../viewer.js";

const NOBODY = new Uint32Array();

/** The selected tanks. They are ids alone, so that any number cost the page nothing from frame to frame. */
export class Squad {
  /** In rising order. */
  readonly ids = new Watched<Uint32Array>(NOBODY);
  readonly #viewer: Viewer;
  #tanks: Frame["tanks"] | undefined;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    viewer.opened.listen(() => this.clear());
    viewer.drawn.listen(({ picture }) => {
      this.#tanks = picture.frame.tanks;
    });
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
    const { count = 0, id = [], look = [], position = [] } = this.#tanks ?? {};
    const isChosen = new Uint8Array(count);
    for (const chosen of this.ids.value) isChosen[chosen] = 1;
    let [x, y, living] = [0, 0, 0];
    for (let index = 0; index < count; index++) {
      if (!isChosen[id[index] ?? 0] || !look[4 * index + 1]) continue;
      x += position[2 * index] ?? 0;
      y += position[2 * index + 1] ?? 0;
      living++;
    }
    return living > 0 ? [Math.floor(x / living), Math.floor(y / living)] : null;
  }

  order(work: Work): void {
    // After a rewind, some may have yet to be spawned.
    const tanks = this.ids.value.filter((id) => id < (this.#tanks?.count ?? 0));
    if (tanks.length > 0) this.#viewer.command({ type: "order", tanks, ...work });
  }
}
