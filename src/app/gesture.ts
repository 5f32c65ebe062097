import type { Point } from "enfilade/browser";

/** What a tool does with one press of the left button or a finger. Points are on the screen. */
export interface Gesture {
  /** Called once the press has become a drag. */
  move?(at: Point): void;
  end(at: Point, isDrag: boolean): void;
  /** A second finger has come down, to pan or zoom; or the browser has taken the press away. */
  cancel?(): void;
}
