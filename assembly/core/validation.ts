// The checked build redoes each shortcut by brute force as it runs, and traps on a difference. That code is in the files
// named `validate*.ts`, and other builds leave it out. The trap's stack names the function that found the difference.
import { randomBits } from "../math/random";
import { enteredBattle } from "./enter";

export const VALIDATES = !ASC_NO_ASSERT;

/** Brute force takes time by the square of the units. So it is for all of them only up to so many, and else for a sample. */
const MOST_UNITS = 512;

/** A long battle goes on with a smaller sample. */
const FIRST_TICKS = 200;
const MOST_UNITS_LATER = 48;

/** Whether to validate the answer for a point at `x`, among that many units. */
export function isSampled(units: i32, x: f32): bool {
  const tick = enteredBattle().tick;
  const times = <u32>(units / (tick < FIRST_TICKS ? MOST_UNITS : MOST_UNITS_LATER) + 1);
  return randomBits(reinterpret<u32>(x), tick) % (<u64>times * times) === 0;
}
