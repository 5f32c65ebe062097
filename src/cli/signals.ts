import { constants } from "node:os";

/** Windows has the last for Ctrl-Break. Elsewhere it is an event that never comes. */
export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"] as const;

/** Windows cannot send most signals, so there the status is the one that a shell would show. */
export function endBySignal(signal: NodeJS.Signals): void {
  if (process.platform === "win32") process.exit(128 + constants.signals[signal]);
  process.kill(process.pid, signal);
}

/**
 * Makes Ctrl-C and its like wait for the event loop, so that they never land inside synchronous work such as a write.
 * The process then calls `tidyUp`, and ends by that signal. Gives the function that undoes this.
 */
export function deferStopSignals(tidyUp: () => unknown = () => {}): () => void {
  const undo = () => {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  };
  const stop = async (signal: NodeJS.Signals) => {
    undo();
    await tidyUp();
    endBySignal(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  return undo;
}
