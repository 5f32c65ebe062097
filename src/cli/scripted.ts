/** Commands from a file, each given at its tick. */
import * as z from "zod";
import type { Battle, Command } from "../engine/api.js";
import { InputError, parseWith, refuseIn } from "../scenario/index.js";
import { decodeText, readBytes } from "../scenario/input/files.js";
import { parseJsonc } from "../scenario/input/jsonc.js";
import { blaming } from "./saved-files.js";

const scriptSchema = z.array(z.looseObject({ tick: z.int().min(0) }));

/** Those at `lastTick` or later would never be carried out, and are not given. */
export async function followScript(battle: Battle, file: string, lastTick: number): Promise<void> {
  const { data, problems } = parseJsonc({ file, text: decodeText(await readBytes(file, []), file, []) });
  if (problems.length > 0) throw new InputError(problems);
  const script = await blaming(file, () => parseWith(scriptSchema, data));
  const early = script.find(({ tick }) => tick < battle.tick);
  if (early) refuseIn(file, `it has a command for tick ${early.tick}, but the battle starts at ${battle.tick}`);

  // The next is at the end.
  const waiting = [...script.entries()]
    .filter(([, { tick }]) => tick < lastTick)
    .sort(([a, first], [b, second]) => second.tick - first.tick || b - a);
  const watcher = {
    get dueAt() {
      return waiting.at(-1)?.[1].tick ?? Number.POSITIVE_INFINITY;
    },
    see() {
      while (this.dueAt === battle.tick) {
        const [index, { tick: _, ...command }] = waiting.pop() as (typeof waiting)[number];
        try {
          battle.command(command as Command);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          throw new InputError(
            error.problems.map(({ path, message }) => ({ place: file, path: [index, ...path], message })),
          );
        }
      }
    },
  };
  watcher.see();
  battle.watch(watcher);
}
