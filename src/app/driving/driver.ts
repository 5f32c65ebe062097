import { type Command, findUnit, nearestTank, type Picture, type TankInspection } from "enfilade/browser";
import type { Session } from "../session.js";
import type { Viewer } from "../viewer.js";
import { type Arsenal, arsenalOf, type Weapon } from "./arsenal.js";
import { hud } from "./hud.js";
import { Intent } from "./intent.js";
import { keysAndMouse } from "./keys-and-mouse.js";
import { touch } from "./touch.js";

/** The fields of an `order` command that give a tank its work. */
export type Work = Omit<Extract<Command, { type: "order" }>, "type" | "tanks">;

/** Stops a tank that was being driven, and sends it back to that work. */
export const handingBack = (tank: number, work: Work): Command[] => [
  { type: "drive", tank, throttle: 0, turn: 0 },
  { type: "order", tanks: [tank], ...work },
];

/** Turns what the player wants into commands, which are the only way that input reaches a battle. */
export class Driver {
  readonly #viewer: Viewer;
  readonly #tank: number;
  readonly #work: Work;
  readonly #arsenal: Arsenal;
  readonly #listening = new AbortController();
  readonly #intent = new Intent();
  readonly #say: (message: string) => void;
  /** The last of each type of command that holds until changed. */
  readonly #standing = new Map<string, string>();
  #firedAt = -1;

  constructor(viewer: Viewer, session: Session, { id, weapons }: TankInspection, work: Work) {
    const { signal } = this.#listening;
    this.#viewer = viewer;
    this.#tank = id;
    this.#work = work;
    this.#arsenal = arsenalOf(weapons, session.battle.scene);
    for (const follow of [keysAndMouse, touch]) follow(viewer.canvas, this.#intent, signal);
    this.#say = hud(this.#arsenal, this.#intent, signal);
    viewer.command({ type: "order", tanks: [id], behavior: "manual" });
  }

  update(picture: Picture): void {
    const tank = this.#tank;
    const { throttle, turn, aim, held, pulled } = this.#intent;
    const hasChanged = this.#hold({ type: "drive", tank, throttle, turn });
    if (hasChanged && (throttle || turn)) this.#viewer.following.value = true;
    if (aim) this.#hold({ type: "aim", tank, at: this.#viewer.pointOnMap(aim) });

    if (picture.frame.tick === this.#firedAt) return;
    for (const trigger of new Set([...held, ...pulled])) {
      const weapon = this.#arsenal.get(trigger);
      if (weapon) this.#viewer.command({ type: "fire", tank, weapon: weapon.name });
      if (weapon?.kind === "salvo" && pulled.has(trigger) && !this.#hasQuarry(weapon, picture)) {
        this.#say(`No enemy is within ${weapon.lockRange} units, so the ${weapon.name} holds its fire.`);
      }
      this.#firedAt = picture.frame.tick;
    }
    pulled.clear();
  }

  /** A click while the battle stood still is no shot. A trigger that is still held fires. */
  forgetPulls(): void {
    this.#intent.pulled.clear();
  }

  letGo(): void {
    this.#listening.abort();
    for (const command of handingBack(this.#tank, this.#work)) this.#viewer.command(command);
  }

  /** Says whether it differs from the one that stood. */
  #hold(command: Command): boolean {
    const text = JSON.stringify(command);
    if (this.#standing.get(command.type) === text) return false;
    this.#viewer.command(command);
    this.#standing.set(command.type, text);
    return true;
  }

  #hasQuarry({ lockRange }: Weapon, picture: Picture): boolean {
    const self = findUnit(picture, { kind: "tank", id: this.#tank });
    return !self || nearestTank(picture, self.at, lockRange, ({ team }) => team !== self.team) !== null;
  }
}
