// The checked build redoes each shortcut by brute force as it runs, and traps on a difference. That code is in the files
// named `validate*.ts`, and other builds leave it out. The trap's stack names the function that found the difference.

export const VALIDATES = !ASC_NO_ASSERT;

/** Brute force takes time by the square of the units, so past this many it is only for a sample of them. */
const MOST_UNITS = 1024;

/** Whether to validate the answer for a point at `x`, among that many units. */
export function isSampled(units: i32, x: f32): bool {
  const times = <u32>(units / MOST_UNITS + 1);
  return ((reinterpret<u32>(x) * 0x9e3779b1) >> 8) % (times * times) === 0;
}
