/** Starts the helper threads of a pool, all or none. */
import { constants } from "../layout/enums.js";
import { failedToStart, type Helper, startHelper } from "./platform.js";
import type { HelperSetup } from "./signals.js";

/** One for each workspace. `onDeath` is called whenever one of them ends or throws. */
export async function startHelpers(
  setup: Omit<HelperSetup, "thread" | "workspace">,
  workspaces: readonly number[],
  onDeath: () => void,
): Promise<Helper[]> {
  const helpers: Helper[] = [];
  try {
    for (const [index, workspace] of workspaces.entries()) {
      helpers.push(startHelper({ ...setup, thread: index + 1, workspace }, onDeath));
    }
    if (helpers.length > 0) await awaitReady(helpers);
    return helpers;
  } catch (error) {
    for (const helper of helpers) {
      // If one could not even be made, nothing waits for the others, whose failures would then go unhandled.
      helper.ready.catch(() => {});
      helper.stop();
    }
    throw error;
  }
}

/**
 * A browser that is out of threads queues a worker, and says nothing. Seconds are counted one by one, so that time in
 * which this thread was too busy to hear an answer counts as one.
 */
function awaitReady(helpers: Helper[]): Promise<unknown> {
  let timer: ReturnType<typeof setInterval>;
  return new Promise((resolve, reject) => {
    let seconds = 0;
    timer = setInterval(() => {
      if (++seconds >= constants.PATIENCE_SECONDS) reject(failedToStart(`it gave no answer in ${seconds} s`));
    }, 1000);
    Promise.all(helpers.map((helper) => helper.ready)).then(resolve, reject);
  }).finally(() => clearInterval(timer));
}
