import type { BuildingKind, Scenario } from "enfilade/browser";
import { Signal } from "../signal.js";
import type { Viewer } from "../viewer.js";
import { isUnfought } from "../work/choice.js";
import type { Draft } from "../work/draft.js";
import { isMendedInPart, plainly } from "./refusals.js";
import { exists, type Stop, type Thing } from "./things.js";

export type BuildTool = "move" | "army" | "building" | "flag" | "goal" | "waypoint" | "wall" | "water" | "ground";

/** Changes that copy of the scenario. It may be asked to again, on another; `selected` is as it was the first time. */
export type Change = (scenario: Scenario, selected: Thing | null) => unknown;

/** Changes that are in the text, while the battle has yet to start with them. */
interface Trial {
  changes: ((scenario: Scenario) => unknown)[];
  /** The text with all of them. */
  text: string;
  /** What was wrong before the first. */
  problem: unknown;
  takeBack(): void;
}

/**
 * What the views of the Build tab share. Every change goes into the draft's text, and is read back from there. One that
 * the battle refuses is taken out again, so Design shows what the text says.
 */
export class Workshop {
  readonly viewer: Viewer;
  /** Something here is not as it was. */
  readonly changed = new Signal();
  view: "Design" | "Text" = "Design";
  /** Null while the text is not a scenario. */
  scenario: Scenario | null = null;
  /** Why the text is refused. */
  problem: unknown = null;
  /** Why the last change was not made. */
  refusal = "";
  /** What the last change did besides what was asked. */
  remark = "";
  selected: Thing | null = null;
  /** The one tank, waypoint or goal of the selected army that was last taken hold of. */
  stop: Stop | null = null;
  tool: BuildTool = "move";
  /** What the tools place. The brush is in cells. */
  team = 0;
  buildingKind: BuildingKind = "base";
  brush = 3;
  #trial: Trial | null = null;
  #starting = 0;

  constructor(viewer: Viewer) {
    this.viewer = viewer;
    viewer.draft.listen(() => {
      [this.selected, this.stop, this.#trial, this.refusal] = [null, null, null, ""];
    });
    viewer.edited.listen(() => this.#read());
    viewer.opened.listen(({ choice }) => {
      if (choice.text === this.#trial?.text) this.#trial = null;
      if (isUnfought(choice)) this.view = "Text";
      this.changed.emit();
    });
    // A drag on a battle that is being fought is for looking round.
    let wasPaused = false;
    viewer.statusChanged.listen(({ paused }) => {
      if (wasPaused && !paused && !viewer.loading.value) this.take("move");
      wasPaused = paused;
    });
    for (const signal of [this.changed, viewer.mode, viewer.loading])
      signal.listen(() => queueMicrotask(() => this.#catchUp()));
    if (isUnfought(viewer.ownSession?.choice)) this.view = "Text";
    this.#read();
  }

  /** The grid of the battle on show. */
  get grid() {
    const { columns = 1, rows = 1, cellSize = 2 } = this.viewer.ownSession?.battle.scene.ground ?? {};
    return { columns, rows, cellSize, width: columns * cellSize, height: rows * cellSize };
  }

  /** Whether the battle on show comes from another text than the draft's. */
  get isBehind(): boolean {
    const { draft, ownSession } = this.viewer;
    return draft.value !== null && ownSession?.choice.text !== draft.value.text.value;
  }

  select(thing: Thing | null, stop: Stop | null = null): void {
    [this.selected, this.stop] = [thing, stop];
    this.team = thing?.team ?? this.team;
    this.changed.emit();
  }

  take(tool: BuildTool): void {
    this.tool = tool;
    this.changed.emit();
  }

  show(view: Workshop["view"]): void {
    this.view = view;
    this.take("move");
  }

  /** A copy to change. A map that only just fits what is on it gets a size, or it would shift under the hand. */
  copy(): Scenario | null {
    const copy = structuredClone(this.scenario);
    const { size, rows, file } = copy?.map ?? {};
    if (copy && !size && !rows && !file) copy.map = { ...copy.map, size: [this.grid.width, this.grid.height] };
    return copy;
  }

  /** Settles once the battle on show has the change, or has refused it. */
  edit(change: Change): Promise<void> {
    const { selected } = this;
    return this.#try((scenario) => change(scenario, selected));
  }

  undo(): void {
    this.#move((draft) => draft.undo());
  }

  redo(): void {
    this.#move((draft) => draft.redo());
  }

  /** Fights the text as it stands. If it is refused, the battle on show carries on. */
  run(): void {
    this.refusal = "";
    this.take("move");
    this.#start({ paused: false });
  }

  refuse(error: unknown, scenario = this.scenario): void {
    this.refusal = plainly(error, scenario ?? { teams: [] });
    this.changed.emit();
  }

  #move(move: (draft: Draft) => void): void {
    const draft = this.viewer.draft.value;
    if (!draft) return;
    const before = draft.text.value;
    this.stop = null;
    move(draft);
    if (draft.text.value !== before) this.#start({ paused: true });
  }

  async #try(change: Trial["changes"][number]): Promise<void> {
    const [draft, scenario] = [this.viewer.draft.value, this.copy()];
    if (!draft || !scenario) return;
    const [text, { problem, selected }] = [draft.text.value, this];
    const restore = draft.checkpoint();
    const takeBack = () => {
      this.selected = selected;
      restore();
    };
    const trial = this.#trial?.text === text ? this.#trial : { changes: [], text, problem, takeBack };
    try {
      change(scenario);
      draft.adopt(scenario);
    } catch (error) {
      return this.refuse(error, scenario);
    }
    if (draft.text.value === text) return this.changed.emit();
    this.#trial = { ...trial, changes: [...trial.changes, change], text: draft.text.value };
    await this.#start({ paused: true });
  }

  /** Shows the text's battle from its first tick. */
  async #start(how: { paused: boolean }): Promise<void> {
    const draft = this.viewer.draft.value;
    if (!draft) return;
    const text = draft.text.value;
    this.#starting++;
    try {
      await this.viewer.reopen({ ...draft.choice(), ...how });
    } catch (error) {
      if (draft === this.viewer.draft.value && text === draft.text.value) await this.#noteRefused(text, error);
    } finally {
      this.#starting--;
    }
    this.changed.emit();
  }

  async #noteRefused(text: string, error: unknown): Promise<void> {
    const [trial, { scenario }] = [this.#trial, this];
    this.#trial = null;
    if (trial?.text !== text || isMendedInPart(trial.problem, error)) {
      this.problem = error;
      return;
    }
    trial.takeBack();
    this.problem = trial.problem;
    if (trial.changes.length === 1) return this.refuse(error, scenario);
    // They came faster than the battle could start, so only trying each alone tells which is at fault.
    let refusal = "";
    for (const change of trial.changes) {
      await this.#try(change);
      refusal = this.refusal || refusal;
    }
    this.refusal = refusal;
  }

  /** Design draws the text over the battlefield, so that must be the text's battle, or the user must be told why not. */
  #catchUp(): void {
    const { mode, loading, session } = this.viewer;
    const isWanted = mode.value === "build" && (this.view === "Design" || isUnfought(session?.choice));
    const isBusy = this.#starting > 0 || loading.value !== null || session?.choice.isGuest;
    if (isWanted && !isBusy && this.isBehind && this.scenario && !this.problem) this.#start({ paused: true });
  }

  #read(): void {
    [this.scenario, this.problem, this.refusal, this.remark] = [null, null, "", ""];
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
