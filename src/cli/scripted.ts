/** Commands from a file, each given at its tick. */
import * as z from "zod";
import type { Battle, Command } from "../engine/api.js";
import { commandSchema } from "../engine/commands.js";
import { networkCommandSchema } from "../engine/deciders/swap.js";
import { readText } from "../input/files.js";
import { InputError, limits, parseWith, refuseAt } from "../input/index.js";
import { checkJsonc, locate } from "../input/jsonc.js";
import { integer, list } from "../scenario/schema/fields.js";

type Timed = Command & { tick: number };

const timed = (kind: z.ZodObject): z.ZodObject => kind.extend({ tick: integer(0, limits.ticks) });
const [firstKind, ...otherKinds] = [...commandSchema.options, networkCommandSchema] as const;
const scriptSchema = list(z.discriminatedUnion("type", [timed(firstKind), ...otherKinds.map(timed)]));

function scriptIn(data: unknown, firstTick: number): Timed[] {
  const script = parseWith(scriptSchema, data) as Timed[];
  for (const [index, { tick }] of script.entries()) {
    if (tick < firstTick) refuseAt([index, "tick"], `${tick} is too early: the battle starts at ${firstTick}`);
  }
  return script;
}

/** Those at `lastTick` or later would never be carried out, and are not given. */
export async function followScript(battle: Battle, file: string, lastTick: number): Promise<void> {
  const source = { file, text: await readText(file) };
  const script = checkJsonc(source, (data) => scriptIn(data, battle.tick));

  // The next is at the end.
  const waiting = [...script.entries()]
    .filter(([, { tick }]) => tick < lastTick)
    .sort(([a, first], [b, second]) => second.tick - first.tick || b - a);
  const give = ([index, { tick: _, ...command }]: [number, Timed]) => {
    try {
      battle.command(command);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const inFile = error.problems.map(({ path, message }) => ({ path: [index, ...path], message }));
      throw new InputError(locate(inFile, source));
    }
  };
  const watcher = {
    get dueAt() {
      return waiting.at(-1)?.[1].tick ?? Number.POSITIVE_INFINITY;
    },
    see() {
      while (this.dueAt === battle.tick) give(waiting.pop() as [number, Timed]);
    },
  };
  watcher.see();
  battle.watch(watcher);
}
