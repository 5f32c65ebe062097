/** A helper thread's script. It waits in JavaScript, and goes into the kernel only while the pool is open. */
import { instantiate } from "../kernel.js";
import { serveEpisodes } from "./episode-helper.js";
import { type HelperSetup, Signal, signalsAt } from "./signals.js";

async function serveBattles(
  { module, memory, pool, thread, workspace }: HelperSetup,
  reportReady: () => void,
): Promise<void> {
  const kernel = await instantiate(module, memory, workspace, () => {
    throw new Error("Only the leading thread may grow a table");
  });
  const signals = signalsAt(memory, pool);
  let pages = 0;
  reportReady();

  for (;;) {
    const shift = Atomics.load(signals, Signal.shift);
    if (Atomics.load(signals, Signal.dismissed)) return;
    Atomics.add(signals, Signal.inside, 1);
    try {
      if (Atomics.load(signals, Signal.open)) {
        // Growing by nothing makes this thread's instance see the size that another thread grew the memory to.
        if (pages < Atomics.load(signals, Signal.pages)) pages = memory.grow(0);
        kernel.help(pool, thread);
      }
    } catch {
      // The leader is blocked in the kernel, where no error event reaches it.
      Atomics.store(signals, Signal.failed, 1);
      Atomics.notify(signals, Signal.unfinished);
      return;
    } finally {
      Atomics.sub(signals, Signal.inside, 1);
      Atomics.notify(signals, Signal.inside);
    }
    Atomics.wait(signals, Signal.shift, shift);
  }
}

const serve = (setup: HelperSetup, reportReady: () => void) =>
  (setup.environment ? serveEpisodes : serveBattles)(setup, reportReady);

const parent = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
if (parent) parent.once("message", (setup) => serve(setup, () => parent.postMessage("ready")));
else {
  self.onmessage = ({ data }) => serve(data, () => postMessage("ready")).catch(reportError);
  self.onmessageerror = () => reportError(new Error("the battle's memory could not be shared with it"));
}
