import type { BuildingKind, Scenario } from "enfilade/browser";
import { Signal } from "../signal.js";
import type { Viewer } from "../viewer.js";
import type { Draft } from "../work/draft.js";
import { exists, type Thing } from "./things.js";

export type BuildTool = "move" | "army" | "building" | "flag" | "goal" | "waypoint" | "wall" | "water" | "ground";

/** What the views of the Build tab share. Every change goes into the draft's text, and is read back from there. */
export class Workshop {
  readonly viewer: Viewer;
  /** Something here is not as it was. */
  readonly changed = new Signal();
  /** Null while the text is not a scenario. */
  scenario: Scenario | null = null;
  /** Why the text, or the last change, was refused. */
  problem: unknown = null;
  /** What the last change did besides what was asked. */
  remark = "";
  selected: Thing | null = null;
  tool: BuildTool = "move";
  /** What the tools place. The brush is in cells. */
  team = 0;
  buildingKind: BuildingKind = "base";
  brush = 3;

  constructor(viewer: Viewer) {
    this.viewer = viewer;
    viewer.draft.listen(() => {
      this.selected = null;
    });
    viewer.edited.listen(() => this.#read());
    viewer.opened.listen(() => this.changed.emit());
    this.#read();
  }

  /** The grid of the battle on show. */
  get grid() {
    const { columns = 1, rows = 1, cellSize = 2 } = this.viewer.ownSession?.battle.scene.ground ?? {};
    return { columns, rows, cellSize, width: columns * cellSize, height: rows * cellSize };
  }

  select(thing: Thing | null): void {
    this.selected = thing;
    this.team = thing?.team ?? this.team;
    this.changed.emit();
  }

  /** A copy to change. A map that only just fits what is on it gets a size, or it would shift under the hand. */
  copy(): Scenario | null {
    const copy = structuredClone(this.scenario);
    const { size, rows, file } = copy?.map ?? {};
    if (copy && !size && !rows && !file) copy.map = { ...copy.map, size: [this.grid.width, this.grid.height] };
    return copy;
  }

  edit(change: (scenario: Scenario) => unknown): void {
    const scenario = this.copy();
    if (!scenario) return;
    change(scenario);
    this.commit(scenario);
  }

  commit(scenario: Scenario): Promise<void> {
    return this.#preview((draft) => draft.adopt(scenario));
  }

  undo(): void {
    this.#preview((draft) => draft.undo());
  }

  redo(): void {
    this.#preview((draft) => draft.redo());
  }

  /** Fights the text as it stands. If it is refused, the battle on show carries on. */
  run(): void {
    this.#try((draft) => this.viewer.reopen({ ...draft.choice(), paused: false }));
  }

  refuse(problem: unknown): void {
    this.problem = problem;
    this.changed.emit();
  }

  /** Shows the changed battle at its first tick. */
  #preview(change: (draft: Draft) => void): Promise<void> {
    return this.#try(async (draft) => {
      const before = draft.text.value;
      change(draft);
      if (draft.text.value !== before) await this.viewer.reopen({ ...draft.choice(), paused: true });
    });
  }

  async #try(work: (draft: Draft) => Promise<void>): Promise<void> {
    const draft = this.viewer.draft.value;
    if (draft) await work(draft).catch((error) => this.refuse(error));
  }

  #read(): void {
    [this.scenario, this.problem, this.remark] = [null, null, ""];
    try {
      this.scenario = this.viewer.draft.value?.read() ?? null;
    } catch (error) {
      this.problem = error;
    }
    if (this.scenario) {
      this.team = Math.min(this.team, this.scenario.teams.length - 1);
      if (this.selected && !exists(this.scenario, this.selected)) this.selected = null;
    }
    this.changed.emit();
  }
}
