/**
 * A program may drive, aim and fire every tank on every tick, and the schema takes ten times as long over a command as
 * a tank's tick does. So those three are recognised here when they are plainly right, and all else is left to the schema.
 */
import type { Command } from "./api.js";

type TankCommand = Extract<Command, { type: "drive" | "aim" | "fire" }>;

const isNumber = (value: unknown): value is number => Number.isFinite(value);
const isLever = (value: unknown): value is number => isNumber(value) && Math.abs(value) <= 1;

/** Adding 0 turns -0 into 0. */
export function copyTankCommand(input: unknown) {
  if (typeof input !== "object" || input === null) return undefined;
  const { type, tank, throttle, turn, at, weapon } = input as Record<string, unknown>;
  if (!isNumber(tank) || !Number.isSafeInteger(tank) || tank < 0) return undefined;
  const keys = Object.keys(input).length;
  if (type === "drive" && keys === 4 && isLever(throttle) && isLever(turn)) {
    return { type, tank: tank + 0, throttle: throttle + 0, turn: turn + 0 } satisfies TankCommand;
  }
  if (type === "aim" && keys === 3 && Array.isArray(at) && at.length === 2) {
    const [x, y]: unknown[] = at;
    return isNumber(x) && isNumber(y)
      ? ({ type, tank: tank + 0, at: [x + 0, y + 0] } satisfies TankCommand)
      : undefined;
  }
  if (type === "fire" && keys === 3 && typeof weapon === "string")
    return { type, tank: tank + 0, weapon } satisfies TankCommand;
  return undefined;
}
