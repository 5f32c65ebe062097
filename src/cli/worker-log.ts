/** What the user's code logs in a worker. */
import { Console } from "node:console";
import { writeSync } from "node:fs";

function write(text: string): boolean {
  try {
    writeSync(2, text);
  } catch {
    // A reader that is slow or gone costs some text, and not the run.
  }
  return true;
}

/**
 * A worker's own streams wait for its event loop, which a battle never yields to. All that the worker logs goes to
 * standard error too, so that `--json` stays one object.
 */
export function logStraightToStandardError(): void {
  Object.assign(process.stderr, { write });
  globalThis.console = new Console(process.stderr);
}
